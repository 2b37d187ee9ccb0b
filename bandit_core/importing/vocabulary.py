"""What the name of a column or a row says about its use."""

import functools
import re
import unicodedata

COUNTS = ("trials", "successes", "failures", "total")
RATES = ("rate", "mean", "probability")
REWARDS = ("reward", "successes")
MEASURES = {*COUNTS, *RATES, *REWARDS}

PERCENT = "% pct percent percentage prozent"
VARIANCE = "variance var"
_SPREADS = "sd std stdev stddev deviation sigma σ variance"
# In order: the first that a name holds decides, so "cost per click" is no count of successes.
_MEANINGS = {
    "detail": f"""{_SPREADS} lift uplift improvement change diff difference stderr se ci confidence
        significance pvalue lower upper propensity cost spend spent cpc cpm cpa roas budget bid age
        position rank share seed regret cumulative allocation split epsilon threshold delta δ gap vs
        minus kosten cout depenses""",
    "rate": f"{PERCENT} rate rates ratio ctr cvr cr accuracy taux quote tasa taxa tasso",
    "mean": "mean means average avg per mu μ theta moyenne mittelwert media",
    "probability": "p prob proba probs probability probabilities probabilite",
    "reward": """reward rewards payoff payout outcome result revenue profit value amount score
        rating time seconds minutes duration gain recompense umsatz""",
    "failures": """failures failure failed fails fail losses lost misses miss not non didn false
        without bounced ignored abandoned unopened unclicked unconverted echecs""",
    "successes": """successes success conversions conversion converted convert converters conv convs
        clicks click clicked purchases purchase purchased orders sales sale signups signup sign
        registrations subscriptions subscribers subscribed installs downloads leads opens opened
        wins won hits hit bought buy buyers responses responders results transactions bookings
        donations enrollments payments interactions retained yes true succes reussites achats clics
        ventes commandes inscriptions erfolge klicks kaufe konversionen bestellungen exitos compras
        conversiones ventas cliques conversoes conversioni acquisti клики конверсии покупки""",
    "trials": """trials n count frequency freq weight visitors visits visit users sessions
        impressions impression impr views view shown pageviews pageview sent delivered recipients
        exposures exposure exposed participants sample samples pulls plays draws attempts tries
        reach traffic patients observations deliveries games matches played applications essais
        visiteurs visites envois affichages tirages effectif besucher besuche versuche impressionen
        aufrufe nutzer anzahl visitas visitantes impresiones usuarios intentos impressoes visitatori
        показы посетители визиты""",
}
_YES = "1 true yes y t vrai oui wahr ja verdadero sí si vero sim waar да истина"
_NO = "0 false no n f faux non falsch nein falso não onwaar нет ложь"
_PEOPLE = """user player customer visitor session client subject participant student patient
    respondent email uid cookie"""
_SERIALS = "id ids uuid guid key index idx no nr num number row unnamed 0"
_TIMES = """date day week month year hour weekday timestamp datetime ts epoch created step round
    trial pull run episode iteration period days weeks jour semaine datum tag woche fecha"""
_ARMS = """arm arms variant variants variation group treatment treat treated trt version bucket
    condition recipe bandit machine lever action variante groupe bras gruppe grupo gruppo
    вариант группа"""
_MAYBE_ARMS = """name label campaign ad banner creative offer page item option design layout
    headline title promotion subject cohort test experiment product article price discount dose
    choice model strategy nom campagne kampagne"""
_TRAITS = """currency country region city device browser os platform mobile desktop gender sex male
    female age segment returning weekend feature note notes comment comments remark remarks
    description url winner"""
# Where two words meet with no space, as in "movieId" or "userid".
_JOINT = re.compile(r"([a-z](?=[A-Z])|(?:er|or|ion|ent|item|product|movie)(?=id$))")

# The whole label of a row or a column that is no arm.
SUMMARY = re.compile(
    r"(?i)(grand |sub-?)?(totals?|totale|totaux|sum|summe|somme|gesamt(ergebnis)?|overall|итого)"
    r"( g[eé]n[eé]ral| ?:)?|(% |abs\S* |rel\S* )?(diff\.?|diff[eé]ren(ce|z)|(up)?lift|p.value)"
    r"( ?[:%]| ?\(.*\)| (.* )?(vs\.?|over) .*| \w ?[-−–/] ?\w)?"
)
_COMPARISON = re.compile(r"(?i)total ?[(–-].*|.+ (vs\.?|minus) .+|[a-z]( ?[-−–/] ?| over )[a-z]")
AVERAGES = "average avg mean moyenne mittelwert"
SUMS = f"total totals subtotal sum all both combined overall everyone pooled {AVERAGES}"
_STATISTICS = f"""{SUMS} {_SPREADS} median min max count n error difference diff lift uplift
    change improvement increase decrease gain effect delta δ ratio significance confidence chance z
    chi ecart unterschied"""
_QUALIFIERS = """% percent abs absolute rel relative weighted standard statistical in of the to pp
    points score level size rate rates odds square beat control conversion reward account site users
    visitors variants groups campaign campaigns"""


@functools.lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """'Käufe_proTag (%)' as ('kaufe', 'pro', 'tag', '%')."""
    spaced = _JOINT.sub(r"\1 ", name)
    letters = (c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W\d_]+|\d+|%", "".join(letters).casefold()))


def says(name: str, *vocabularies: str) -> bool:
    """Whether the name holds one of these words."""
    return not set(words(name)).isdisjoint(" ".join(vocabularies).split())


def says_sum(name: str) -> bool:
    return says(name, SUMS)


def says_only(name: str, *vocabularies: str) -> bool:
    return set(words(name)) <= set(" ".join(vocabularies).split())


@functools.lru_cache(4096)
def meaning(name: str) -> str | None:
    """A key of `_MEANINGS`, "id", "time", "total" or "trait"."""
    found = words(name)
    if all(map(str.isdigit, found)) or " ".join(found) in ("time", "value", "number", "num"):
        return None
    if found[0] == "no" and "." not in name and says_only(name, "no", _MEANINGS["successes"]):
        return "failures"  # "no" or "no click", unlike "No. clicks" and "No of clicks"
    if found[-1] in ("id", "uuid", "index") or says_only(name, _PEOPLE, _SERIALS):
        return "id"
    if found[-1] in ("date", "timestamp", "at") or says_only(name, _TIMES, _SERIALS, "of time"):
        return "time"
    if found in (("p", "value"), ("traffic", "%")):
        return "detail"
    if says_only(name, "grand total all size"):
        return "total"
    name = re.sub(r"\d ?%", "", name)  # "10% off" is no rate
    keys = (key for key, known in _MEANINGS.items() if says(name, known))
    return next(keys, "trait" if says(name, _TRAITS) else None)


@functools.lru_cache(4096)
def arm_rank(name: str) -> int:
    """How likely it names the arms: 2 surely, 1 maybe, 0 no hint, -1 unlikely, -2 never."""
    is_person = says(name, _PEOPLE) and says_only(name, _PEOPLE, _SERIALS, "name")
    if is_person or meaning(name) == "time":
        return -2
    is_arm = says(name, _ARMS) and words(name)[:2] != ("ad", "group")  # that is like a campaign
    if says(name, _TRAITS, "status state type"):
        return 1 if is_arm or says(name, "label") else -1  # such as "treatment type" or "age group"
    if is_arm:
        return 2
    return 1 if says(name, _MAYBE_ARMS) else -(meaning(name) == "id")


def numbers_arms(name: str) -> bool:
    """Whether numbers under this name stand for arms: "variant_id", but not "Variant 2"."""
    is_general = says_only(name, _ARMS, _MAYBE_ARMS, _SERIALS, "chosen is")
    return is_general and arm_rank(name) > 0 and not name.endswith("0")


def is_statistic(label: str, statistics: str = _STATISTICS) -> bool:
    """Whether the whole label names one: "Relative gain", but not "Show order total"."""
    bare = re.sub(r"\(.*\)|^[A-Za-z]$| [A-Z\d]$", "", label)
    is_named = says(bare, statistics) and says_only(bare, statistics, _QUALIFIERS)
    is_named = is_named and label[0] not in "=/"  # unlike a formula, or the path of a page
    return is_named or bool(SUMMARY.fullmatch(label) or _COMPARISON.fullmatch(label))


def is_spread_of(name: str, means: str) -> bool:
    """Whether it is the spread of that column: "sd" or "reward_std", but not "Std. Error"."""
    spreads = f"{_SPREADS} {VARIANCE}"
    return says(name, spreads) and says_only(name, spreads, "standard st dev", *words(means))


def is_series(names: list[str]) -> bool:
    """Whether they run like "Ad 1", "Ad 2" or A, B, C."""
    split = [words(name) for name in names]
    if len(split) < 2 or not all(split) or len({name[:-1] for name in split}) > 1:
        return False
    return split[0][-1] in "a01" and all(len(n[-1]) == 1 or n[-1].isdigit() for n in split)


def answers(name: str, texts: list[str]) -> dict[str, float]:
    """The rewards of words such as yes and no, "Click" and "No click", or a tick and a blank."""
    yes, no = f"{_YES} success pass win won".split(), f"{_NO} failure fail loss lose lost".split()
    if any(map(str.isalpha, texts)) and all(text.lower() in yes + no for text in texts):
        return {text: float(text.lower() in yes) for text in texts}
    kinds = {text: "successes" if text.lower() in "x✓✔" else meaning(text) for text in texts}
    if len(set(map(words, texts))) == 2 and set(kinds.values()) == {"successes", "failures"}:
        return {text: float(kind == "successes") for text, kind in kinds.items()}
    is_tick = list(kinds.values()) == ["successes"] and meaning(name) in REWARDS
    return {texts[0]: 1, "None": 0, "none": 0} if is_tick else {}

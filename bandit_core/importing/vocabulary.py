"""What the name of a column says about its use."""

import re
import unicodedata


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# In order: the first that a name holds decides, so "cost per click" is no count of successes.
_MEANINGS = {
    "detail": _set(
        "lift uplift improvement change diff difference sd std stdev stddev stderr se deviation "
        "variance ci confidence significance pvalue lower upper propensity cost spend spent cpc "
        "cpm cpa roas budget bid age position rank share seed regret cumulative "
        "sigma σ kosten cout depenses"
    ),
    "rate": _set("% pct percent percentage rate rates ratio ctr cvr cr taux quote tasa taxa tasso"),
    "mean": _set("mean means average avg per mu μ theta moyenne mittelwert media"),
    "probability": _set("p prob proba probs probability probabilities probabilite"),
    "reward": _set(
        "reward rewards payoff payout outcome revenue profit value amount score rating seconds "
        "minutes duration gain recompense umsatz"
    ),
    "failures": _set("failures failure failed fails losses misses not non echecs"),
    "successes": _set(
        "successes success conversions conversion converted converters conv convs clicks click "
        "clicked purchases purchase purchased orders sales signups signup sign registrations "
        "subscriptions subscribers installs downloads leads opens opened wins won hits bought "
        "buyers responses responders results transactions bookings donations retained yes "
        "succes reussites achats clics ventes commandes inscriptions erfolge klicks kaufe "
        "konversionen bestellungen exitos conversiones compras ventas cliques conversoes "
        "conversioni acquisti клики конверсии покупки"
    ),
    "trials": _set(
        "trials n visitors visits users sessions impressions impr views pageviews shown sent "
        "delivered recipients exposures exposed participants sample samples pulls plays draws "
        "attempts tries reach traffic observations patients count frequency freq weight "
        "deliveries games matches played "
        "essais visiteurs visites affichages envois tirages effectif besucher besuche versuche "
        "impressionen aufrufe nutzer anzahl visitas visitantes impresiones usuarios intentos "
        "impressoes visitatori показы посетители визиты"
    ),
}
_PEOPLE = _set(
    "user player customer visitor session client subject participant email uid cookie "
    "userid playerid customerid visitorid sessionid clientid"
)
_SERIALS = _set("id ids uuid guid key index idx no nr num number row unnamed")
_TIMES = _set(
    "date day week month year hour weekday timestamp datetime ts epoch created step round trial "
    "iteration period jour semaine mois datum tag woche fecha dia"
)
_ARMS = _set(
    "arm arms variant variants variation group treatment version bucket condition recipe bandit "
    "machine lever action metric variante groupe bras gruppe grupo gruppo вариант группа"
)
_MAYBE_ARMS = _set(
    "name label campaign ad banner creative offer page item option design layout headline title "
    "subject cohort test experiment product article price discount dose choice model strategy "
    "nom campagne kampagne"
)
_TRAITS = _set(
    "status state type currency country region city device browser os platform gender sex age "
    "segment feature note notes comment comments remark remarks description url winner"
)
_SPREADS = _set("sd std stdev stddev deviation sigma σ variance var")
_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|totaux|sum|summe|somme|gesamt|gesamtergebnis|overall|итого)"
    r"( général| general| ?[:(–-].*)?|.* total",
    re.IGNORECASE,
)
_AVERAGE = re.compile(r"(average|avg|mean|moyenne|mittelwert)[.:]?", re.IGNORECASE)


def words(name: str) -> tuple[str, ...]:
    """'Käufe_proTag (%)' as ('kaufe', 'pro', 'tag', '%')."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    letters = (c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W\d_]+|\d+|%", "".join(letters).casefold()))


def meaning(name: str) -> str | None:
    """A key of `_MEANINGS`, "id" or "time", for a column of numbers."""
    found = words(name)
    if not found:
        return None
    if found in (("no",), ("false",)):
        return "failures"
    if found == ("true",):
        return "successes"
    if found[:-1] == ("no",) and found[-1] in _MEANINGS["successes"] and "." not in name:
        return "failures"  # "no click", unlike "No. clicks" and "No of clicks"
    if found[-1] in ("id", "uuid", "index") or set(found) <= _PEOPLE | _SERIALS | {"0"}:
        return "id"
    if set(found) <= _TIMES | _SERIALS | {"of", "time"} and found != ("time",):
        return "time"
    if found[-1] in ("date", "timestamp", "at", "hour"):
        return "time"
    if found in (("p", "value"), ("var",)):
        return "detail"
    if found in (("total",), ("size",)):
        return "trials"
    telling = set(found) - ({"%"} if re.search(r"\d ?%", name) else set())  # not "10% off"
    return next((key for key, known in _MEANINGS.items() if known & telling), None)


def says_percent(name: str) -> bool:
    return bool({"%", "pct", "percent", "percentage", "prozent"} & set(words(name)))


def says_frequency(name: str) -> bool:
    return bool({"count", "frequency", "freq", "weight"} & set(words(name)))


def says_variance(name: str) -> bool:
    return bool({"variance", "var"} & set(words(name)))


def says_law(name: str) -> bool:
    return words(name) in (("distribution",), ("dist",), ("law",), ("loi",))


def is_spread_of(name: str, means: str) -> bool:
    """Whether it is the spread of that column: "sd" or "reward_std", but not "Std. Error"."""
    found = set(words(name))
    return bool(found & _SPREADS) and found <= _SPREADS | {"standard", "st", "dev", *words(means)}


def arm_rank(name: str) -> int:
    """How likely it names the arms: 2 surely, 1 maybe, 0 no hint, -1 unlikely, -2 never."""
    found = set(words(name))
    if meaning(name) == "time" or (found & _PEOPLE and found <= _PEOPLE | _SERIALS | {"name"}):
        return -2
    if found & _TRAITS:
        return -1
    return 2 if found & _ARMS else 1 if found & _MAYBE_ARMS else -(meaning(name) == "id")


def numbers_arms(name: str) -> bool:
    """Whether numbers under this name stand for arms: "variant_id", but not "Variant 2"."""
    found = set(words(name))
    return arm_rank(name) > 0 and found <= _ARMS | _MAYBE_ARMS | _SERIALS | {"chosen", "is"}


def is_control(name: str) -> bool:
    return bool({"control", "original", "baseline", "temoin", "kontrolle"} & set(words(name)))


def is_known(name: str) -> bool:
    return meaning(name) is not None or arm_rank(name) != 0


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def is_average(label: str) -> bool:
    return bool(_AVERAGE.fullmatch(label))


def is_summary(label: str) -> bool:
    return is_total(label) or is_average(label)

"""Tables with several readings, their choices and refusals. A | stands for a line break."""

import io
import pickle

import numpy as np
import pytest
from tables import AB, COUNTS, means, read

import bandit_core as bc
from bandit_core.importing import AmbiguousError, ReadingError


def question(text, **options):
    with pytest.raises(AmbiguousError) as caught:
        read(text, **options)
    return caught.value


# The table, words of the question, and the means that each choice gives.
QUESTIONS = [
    (f"{COUNTS}|C,3000,110", "Is 'C' an arm", [[0.03, 0.04], [0.03, 0.04, 11 / 300]]),
    (f"{COUNTS}|Average,1000,40", "'Average'", [[0.03, 0.04], [0.03, 0.04, 0.04]]),
    (f"{COUNTS}|Mehr,1000,50", "Is 'Mehr' an arm", [[0.03, 0.04], [0.03, 0.04, 0.05]]),
    ("arm,rate|A,3%|B,4%|B vs A,50%", "an arm", [[0.03, 0.04], [0.03, 0.04, 0.5]]),
    ("brand,n,wins|Esso,10,1|Total,10,3|BP,10,2", "'Total' an arm", [[0.1, 0.2], [0.1, 0.3, 0.2]]),
    ("arm,n,wins|A,10,1|A,9999,9999|B,10,2", "Does it mean missing", [[0.1, 0.2]]),
    ("arm,weight|A,0.2|B,0.8", "choose the reward column", [[0.2, 0.8]]),
    ("J1,J2|4,99|2,-6|99,-8", "Does 99 mean missing", [[3, -7], [35, 85 / 3]]),
    ("arm,score|A,3|A,-999|B,5|B,4", "Does -999 mean", [[3, 4.5], [-498, 4.5]]),
    ("film,rating|A,-1|A,7|B,9|B,8", "Does -1 mean", [[7, 8.5], [3, 8.5]]),
    ("arm,clicked|A,1|A,0|A,99|B,1", "Does 99 mean", [[0.5, 1], [100 / 3, 1]]),
    ("arm,n,wins|A,10,1|A,-999,-999|B,10,2", "Does it mean missing", [[0.1, 0.2]]),
    ("group,yes,no|A,1,0|A,0,0|B,1,0|B,0,1", "neither 'yes' nor 'no'", [[0.5, 0.5], [1, 0.5]]),
    ("user,group,yes,no|u,A,1,0|v,A,0,0|w,B,1,0|Total,,2,0", "neither", [[0.5, 1], [1, 1]]),
    ("arm,cost,weight|A,3,0.2|B,5,0.5", "which column is the reward", [[0.2, 0.5]]),
    ("arm,budget,x|A,3,0.2|B,5,0.5", "which column is the reward", [[0.2, 0.5]]),
    ("arm,reward|A,good|B,bad|B,good", "Which word", [[1, 0.5], [0, 0.5]]),
    ("arm,stayed,left|A,10,90|B,20,80", "choose a reading", [[1 / 9, 0.25], [0.1, 0.2]]),
    ("Ad,Views,Clicks,Sales|a,10,5,1|b,10,8,2", "'Clicks' or 'Sales'", [[0.5, 0.8], [0.1, 0.2]]),
    ("arm\tms|A\t1,250|B\t2,500|B\t1,500", "1.25 or 1250", [[1.25, 2], [1250, 2000]]),
    ("arm,distribution,mean|A,poisson,0.5", "Will Bernoulli arms do", [[0.5]]),
    ("1|0|1|1", "choose a reading", [[1, 0, 1, 1], [0.75]]),
    ("ad,n,clicks|A,50,3|A,25,|A,25,|B,10,4", "Row 3 has no", [[0.03, 0.4], [0.06, 0.4]]),
    ("ad,n,ctr|A,50,6%|A,25,-|A,25,-|B,10,4%", "mean 0", [[0.03, 0.04], [0.06, 0.04]]),
    ("arm,wins,losses|A,1,3|B,5,|C,2,", "Does that mean 0", [[0.25, 1, 1], [0.25]]),
    (",A,B,C|Visitors,10,20,9|Orders,3,,", "Column 3 ('B') has no number", [[0.3, 0, 0], [0.3]]),
    ("arm,revenue|A,|A,20|B,|B,30", "Does that mean 0", [[10, 15], [20, 30]]),
    ("arm,bought|A,1|A,NULL|B,1|B,1", "Does that mean 0", [[0.5, 1], [1, 1]]),
    ("shop,converted|main,1|main,0", "names the arms", [[0.5]]),
    ("test,users,orders|menu,10,1|menu,30,9", "names the arms", [[0.25], [0.1, 0.3]]),
    ("test,flow_id,won|pre,A,1|main,A,0|main,B,1", "'test' or 'flow_id'", [[1, 0.5], [0.5, 1]]),
    ("ad,n,wins|Whole shop,30,4|North,10,1|South,20,3", "'Whole shop' an arm", [[0.1, 0.15]]),
    ("arm,score|A,1|A,99|B,1", "Does 99 mean", [[1, 1], [50, 1]]),
    ("user,arm,is_mobile|u,A,1|v,A,0|w,B,1", "choose the reward column", [[0.5, 1]]),
    ("ad,event|A,view|A,click|A,view|B,view", "Which word", [[0.5, 0], [2 / 3, 1], [1 / 3, 0]]),
    ("arm,rating|A,4|A,98|A,99|B,3|B,1", "Does 98 or 99 mean", [[4, 2], [67, 2]]),
    ("arm,clicked|A,1|A,0|A,-1|B,1", "Does -1 mean", [[0.5, 1], [0, 1]]),
    ("arm,rating|A,4|A,5|A,9|B,3|B,1|B,2", "Does 9 mean", [[4.5, 2], [6, 2]]),
    ("arm,mean,sd|A,4,1|B,-999,1|C,5,2", "Does -999 mean", [[4, 5], [4, -999, 5]]),
    ("arm,discount|A,0.1|B,0.2", "choose the reward column", [[0.1, 0.2]]),
    ("arm,rate|A,3%|B,4%|Vorsprung,1%", "'Vorsprung'", [[0.03, 0.04], [0.03, 0.04, 0.01]]),
    ("arm,rate|A,3%|B,4%|Mehr,33.3%", "Is 'Mehr' an arm", [[0.03, 0.04]]),
    ("arm,rate|A,3%|B,4%|Lift,33%|Significance,95%", "'Significance' an arm", [[0.03, 0.04]]),
    (f"{COUNTS}|Zusammen,3000,110|Extra,1000,50", "'Zusammen' or 'Extra'", [[0.03, 0.04]]),
    (f"{COUNTS}|Shop total,2950,109", "Is 'Shop total' an arm", [[0.03, 0.04]]),
    ("ad,rate|Lift,3%|Ramp,4%|Stairs,2%", "Is 'Lift' an arm", [[0.04, 0.02], [0.03, 0.04, 0.02]]),
    ("A,B|1,0|0,0|1,1|1,1|3,2", "Is '3' an arm", [[0.75, 0.5]]),
    ("date,views,clicks|2025-03-01,10,1|2025-03-02,10,2", "names the arms", [[0.1, 0.2]]),
]


@pytest.mark.parametrize(("text", "words", "expected"), QUESTIONS)
def test_each_choice_gives_what_it_says(text, words, expected):
    error = question(text)
    assert words in error.question
    for choice, values in zip(error.choices, expected, strict=False):
        assert list(means(text, **choice.options).values()) == pytest.approx(values)
        assert all(f"{value:.4g}" in choice.outcome for value in values)
        assert choice.outcome in str(error)
    assert len(error.choices) >= len(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X,100,10|Y,200,30", [0.1, 0.15]),
        ("ryhmä;kävijät;ostot|X;1.000;100|Y;2.000;300", [0.1, 0.15]),
        ("Metric,X,Y,Comment|Leute,100,200,fine|Treffer,10,30,checked", [0.1, 0.15]),
        ("1,0,1|0,0,1|0,1,1|0,0,0", [0.25, 0.25, 0.75]),
        ("1,0|0,1|1,1|0,1", [0.5, 1]),
        ("0.2 0.3 0.5|0.1 0.1 0.8", [0.45]),
        ("cond,rt|1,0.5|2,0.6|1,0.4|2,0.8", [0.45, 0.7]),
        ("height,age at test|170,12|180,14|160,40", [170, 22]),
        ("1::10::4::978300760|2::10::5::978302109|1::20::2::978301968", [4.5, 2]),
        ("Arm,Reaction,Count|A,Smiled,1|A,Frowned,9|B,Smiled,2|B,Frowned,8", [0.1, 0.2]),
        ("arm,outcome,age|A,good,30|B,bad,41|A,bad,25", [0.5, 0]),
        ("name,Day 1,Day 2,Day 3|A,2,4,3|B,5,7,9", [3, 7]),
        ("arm,1,2,3|A,2,4,3|B,5,7,9", [3, 7]),
        ("arm,1,2,3|A,1,0,3|B,5,5,0", [2.5, 1.5]),
        ("group,yes,no,maybe|A,1,3,6|B,2,2,6", [0.1, 0.2]),
        ("group,yes,no,maybe|A,1,3,6|B,2,2,6", [0.25, 0.5]),
        ("film,1 star,2 stars,3 stars|A,1,0,3|B,5,5,0", [2.5, 1.5]),
        ("drink,East,West|Tea,1,3|Coffee,4,1", [0.2, 0.75]),
        ("arm,rating,n|A,1,3|A,2,1|B,1,1|B,2,1", [1.25, 1.5]),
        ("arm,os,won,users|A,mac,0,9|A,pc,0,9|A,pc,1,2|B,mac,0,3|B,pc,1,1", [0.1, 0.25]),
        ("Old,New,Delta|0.2,0.5,0.3|0.4,0.5,0.1", [0.3, 0.5]),
        ("player,y,T|Ann,32,40|Bo,3,10", [0.8, 0.3]),
        ("Day,Noon,Night|8.5,9.5,8.5|9.5,8.5,7.5", [9, 9, 8]),
        ("ad,channel,won|red,web,1|red,app,0|blue,app,1", [1, 0.5]),
        (f"{COUNTS}|C,2000,20|D,5000,130", [0.03, 0.04, 0.01, 0.026]),
        ("treatment type,hospital,cured|drug,N,0|placebo,S,0|drug,S,1|placebo,N,0", [0.5, 0]),
        ("Name,Drug,Cured|Ann,aspirin,yes|Bob,placebo,no|Cy,aspirin,no", [0.5, 0]),
        ("is_shown,has_stayed|1,0|0,0|1,1|0,0", [0.5, 0]),
        ("arm,event|A,click|A,none|A,none|A,share|B,none|B,click", [0.25, 0.5]),
        ("arm,outcome|A,cured|A,|A,|A,|B,|B,cured", [0.25, 0.5]),
        ("arm,result|A,lived|A,Lived|A,died|A,died|B,died|B,Died", [0.5, 0]),
        ("arm,rate|A,3%|B,4.5%|C,4%|Lift B,50%|Chance to beat control,93%", [0.03, 0.045, 0.04]),
        ("arm,mean|Ann,0.3|Bob,0.5|Max,0.4", [0.3, 0.5, 0.4]),
        ("arm,total users,paying users|A,100,3|B,100,4", [0.03, 0.04]),
        ("arm,pulls,total reward|A,100,3|B,100,4", [0.03, 0.04]),
        ("user,arm,clicks,orders|u,A,0,1|v,A,3,0|w,B,5,2", [0.5, 2]),
        ("arm,n,wins|Photo,1000,100|Video,1020,102|Both,1010,101", [0.1, 0.1, 0.1]),
        ("team,wins,losses,draws|A,10,5,25|B,8,2,10", [0.25, 0.4]),
        ("y,K|0,40|18,180|8,100", [0, 0.1, 0.08]),
        ("script,plan|S1,annual|S2,annual|S1,monthly", [0.5, 1]),
        ("100,99,1|40,3,2|60,5,3|" * 4, [200 / 3, 4, 2]),
        ("email,open_rate,click_rate|X,0.4,0.03|Y,0.8,0.2", [0.03, 0.2]),
        ("user,arm,visits,converted|u,A,3,1|v,A,2,0|w,B,1,0|x,A,5,0", [1 / 3, 0]),
        ("arm,converted_0,converted_1|A,90,10|B,75,25", [0.1, 0.25]),
        ("arm,visit count,converted|A,3,1|A,2,0|B,1,0|A,5,0", [1 / 3, 0]),
        ("Budget,Standard,Premium|3,4,5|5,6,9", [4, 5, 7]),
        ("arm,event,count|A,impression,100|A,click,3|B,impression,50|B,click,2", [0.03, 0.04]),
        ("arm,variable,value|A,visitors,100|B,visitors,50|A,orders,3|B,orders,2", [0.03, 0.04]),
        ("arm,step,users|A,Home,100|A,Cart,9|A,Paid,3|B,Home,50|B,Cart,7|B,Paid,2", [0.03, 0.04]),
        ("arm,event,value|A,view,1|A,click,1|A,view,1|B,view,1|B,click,1", [0.5, 1]),
        ("Alpha,Gamma,Delta|1,0,1|0,0,1", [0.5, 0, 1]),
        ("action,probability,cost|1,0.5,1|2,0.5,0|1,0.4,0", [0.5, 0]),
        ("arm,kind,value|A,seen,100|A,tapped,3|B,seen,50|B,tapped,2", [0.03, 0.04]),
        ("arm,kpi,value|A,Users,100|A,Orders,3|A,Spend,0.5|B,Users,50|B,Orders,2", [0.03, 0.04]),
        ("visitorid,event,itemid|7,view,35|9,view,35|4,view,31|4,purchase,31", [0, 1]),
        ("experiment_id,users,orders|17,100,3|17,50,2", [0.03, 0.04]),
        ("ad,impressions,clicks|A,100,|B,200,", [0, 0]),
        ("arm,users,buyers|Old,1043,31|New,1051,42|+/-,8,11", [31 / 1043, 42 / 1051]),
        ("colour,shape,won|red,round,1|red,flat,0|blue,flat,1", [1, 0.5]),
    ],
)
def test_the_choices_lead_to_what_was_meant(text, expected):
    def endings(options, depth):
        try:
            yield list(means(text, **options).values())
        except AmbiguousError as error:
            assert depth < 3, "the questions go round in a circle"
            for choice in error.choices:
                yield from endings(options | choice.options, depth + 1)
        except ReadingError:
            assert depth > 0

    question(text)
    assert pytest.approx(expected) in list(endings({}, 0))


@pytest.mark.parametrize(
    "rewards", ["-1,0,1", "0,59,99", "1,3,9", "60,80,99", "-20,-9,5", "90,96,97,99"]
)
def test_ordinary_rewards_are_not_taken_for_codes(rewards):
    numbers = [int(reward) for reward in rewards.split(",")]
    text = "arm,reward|" + "|".join(f"A,{number}" for number in numbers)
    assert means(text) == {"A": pytest.approx(np.mean(numbers))}


def test_the_layout_of_counts_settles_which_is_which():
    assert means("A,30,1000|B,80,2000", layout="counts") == AB


def test_missing_takes_numbers_words_and_lists():
    text = "arm,score|A,3|A,99.0|A,refused|A,-9|A,5"
    assert means(text, missing=[99, "refused", -9]) == {"A": 4}
    assert read(text, missing=["refused", 99]).sizes == [3]
    words = "arm,result|A,lived|A,died|A,unknown|B,died"
    assert means(words, rewarded="lived", missing="unknown") == {"A": 0.5, "B": 0}
    assert means("region,won|NA,1|EU,0|NA,0|EU,0", missing=[]) == {"NA": 0.5, "EU": 0}


def test_the_most_sampled_items_of_a_rating_file():
    items = np.append(np.arange(1500), [700, 700, 3, 3, 3, 1200])
    lines = (f"{user % 7},{item},{item % 5 + 0.5},9646{user:05}" for user, item in enumerate(items))
    text = "userId,movieId,rating,timestamp|" + "|".join(lines)
    error = question(text)
    assert "1,500 arms" in error.question
    assert [choice.options for choice in error.choices] == [{"top": n} for n in (10, 100, 1000)]
    reading = read(text, top=3)
    assert ([arm.name for arm in reading.arms], reading.sizes) == (["3", "700", "1200"], [4, 3, 2])
    assert len(bc.read_arms(io.BytesIO(text.replace("|", "\n").encode()), top=1000)) == 1000


def test_top_counts_trials_and_needs_sample_sizes():
    assert means(COUNTS, top=1) == {"B": 0.04}
    with pytest.raises(ReadingError, match="no sample sizes"):
        read("0.1|0.2|0.3", top=2)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("converted,count|0,90|1,10|0,80|1,20", {}, "No column names the arms"),
        ("clicked,users|no,90|yes,10|no,80|yes,20", {}, "No column names the arms"),
        ("0.3|0.4|oops|0.5|0.6", {}, "Row 3: 'oops'"),
        ("arm,mean,sd|A,4,-999|B,5,1", {}, "^Row 2: '-999' in 'sd' is negative or missing.$"),
        ("ad,impressions,sales|A,4000,$310|B,4100,$250", {}, "'.310' in 'sales' is not a rate"),
        ("count,success|12,1|88,0|19,1|81,0", {}, "No column names the arms"),
        ("slogan,score,count|A,1.6,200|B,1.3,180", {}, "standard deviations.*single rewards"),
        ("arm,about 0,0.5,1|A,0.2,0.3,0.5|B,0.1,0.1,0.8", {}, "'about 0' in row 1"),
        ("arm,0,half,1|A,0.2,0.3,0.5|B,0.1,0.1,0.8", {}, "'half' in row 1"),
        ("ad;views;clicks|A;90;3|B;1,2 Mio.;48 Tsd.", {}, "Row 3: '48 Tsd.'"),
        ("ad,event|A,view|A,click|B,click", {"rewarded": "click", "per": "view"}, "'B' has more"),
        ("ad,event|A,view|A,click|B,view", {"rewarded": "click", "per": "views"}, "says 'views'"),
        (COUNTS, {"top": 0}, "top cannot be 0"),
        (COUNTS, {"layout": "wide"}, "layout cannot be 'wide'.*'rates'"),
        (COUNTS, {"rewards": "Orders"}, "rewards cannot be"),
        (COUNTS, {"trials": "Orders", "successes": "Orders"}, "these choices of columns"),
    ],
)
def test_a_refusal_names_the_real_cause(text, options, message):
    with pytest.raises(ReadingError, match=message) as caught:
        read(text, **options)
    assert not isinstance(caught.value, AmbiguousError)


def test_a_question_can_cross_processes():
    error = question("1|0|1|1")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)

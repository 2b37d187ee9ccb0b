"""Tables that have one sensible reading are read, and the others are asked about.

A | stands for a line break.
"""

import io
import pickle

import numpy as np
import pytest

import bandit_core as bc
from bandit_core.importing import AmbiguousError, ReadingError, interpret, load_sheet

COUNTS = "Variant,Visitors,Orders|A,1000,30|B,2000,80"
AB = {"A": 0.03, "B": 0.04}


def read(text, **options):
    return interpret(load_sheet(text.replace("|", "\n")), **options)


def means(text, **options):
    return {arm.name or n: arm.mean for n, arm in enumerate(read(text, **options).arms)}


def question(text, **options):
    with pytest.raises(AmbiguousError) as caught:
        read(text, **options)
    return caught.value


@pytest.mark.parametrize(
    "rows",
    [
        "Total,3000,110",
        "Grand Total,2990,110",
        "Total général,3000,110",
        "Both variants,3000,110",
        "All,3000,110",
        "Total (A+B),3000,110",
        "Difference,1000,50",
        "Difference (B - A),1000,50|Lift,,33%",
        "Total,3000,110|Uplift vs A,100%,167%|p-value,,0.16",
        "Relative lift (%),100,167",
        "Diff.,-1000,-50",
        "Écart,1000,50",
        "Δ,1000,50",
        "B - A,1000,50",
        "Site total,2950,109",
        "Total,3000,110|Moyenne,1500,55",
        "Difference B vs Control,270,87",
    ],
)
def test_totals_and_comparisons_are_no_arms(rows):
    reading = read(f"{COUNTS}|{rows}")
    assert {arm.name: arm.mean for arm in reading.arms} == AB
    assert reading.sizes == [1000, 2000]
    assert "a total or a comparison" in reading.warnings[0]


@pytest.mark.parametrize(
    "name",
    [
        "Show order total",
        "Total Recall",
        "Overall discount",
        "All-in-one",
        "Sum it up",
        "Face lift",
    ],
)
@pytest.mark.parametrize("row", [1, 3])
def test_a_word_inside_a_name_makes_no_total(name, row):
    lines = COUNTS.split("|")
    lines.insert(row, f"{name},1000,30")
    assert means("|".join(lines)) == AB | {name: 0.03}


@pytest.mark.parametrize("word", ["Campaign Total", "Total", "Overall", "Sum", "Average"])
def test_a_word_in_another_column_makes_no_total(word):
    assert means(f"Campaign,Budget type,Impr.,Clicks|A,Daily,1000,30|B,{word},2000,80") == AB
    assert means(f"Budget type,Campaign,Impr.,Clicks|Daily,A,1000,30|{word},B,2000,80") == AB


def test_an_advertising_report_by_any_of_its_columns():
    text = (
        "Campaign status,Campaign,Budget type,Campaign type,Impr.,Clicks|"
        "Enabled,A,Campaign Total,Video,1000,30|Paused,B,Daily,Search,2000,80|"
        "Total: Campaigns, --, --,,3000,110|Total: Video,,,Video,1000,30"
    )
    assert means(text) == AB
    assert read(text, arm="Campaign type").sizes == [1000, 2000]


def test_subtotals_are_found_by_their_numbers():
    reading = read("Ad,Day,Shown,Clicked|A,Mon,10,3|A,Tue,90,7|A,Total,100,10|B,Mon,200,30")
    assert reading.sizes == [100, 200]


@pytest.mark.parametrize(
    "text",
    [
        "Banner,Click,Rate|A,Click,30|A,No-click,970|B,CLICK,80|B,No click,1920",
        "arm,status,users|A,not converted,970|A,converted,30|B,converted,80|B,not converted,1920",
        "Page,Action,Count|A,Bought,30|B,Bought,80|A,Did not buy,970|B,Did not buy,1920",
        "result,variant,n|success,A,30|failure,A,970|success,B,80|failure,B,1920",
        "day,arm,converted,count|1,A,yes,10|1,A,no,970|2,A,yes,20|2,B,yes,80|2,B,no,1920",
        "email,status,total|A,Opened,30|A,Unopened,970|B,Opened,80|B,Unopened,1920",
        "group,0,1|A,970,30|B,1920,80",
        "group,1,0|A,30,970|B,80,1920",
        ",0,1|A,970,30|B,1920,80",
        "Kohorte;0;1|A;970;30|B;1.920;80",
        "group,0,1,All|A,970,30,1000|B,1920,80,2000|All,2890,110,3000",
        "converted     0   1|group|A           970  30|B          1920  80",
        "group,FALSE,TRUE|A,970,30|B,1920,80",
        "group,no,yes,Total|A,970,30,1000|B,1920,80,2000|Total,2890,110,3000",
        "group,Did not convert,Converted|A,970,30|B,1920,80",
        "converted,A,B|0,970,1920|1,30,80",
        "outcome,A,B|Click,30,80|No click,970,1920",
        "metric,A,B,Difference|Visitors,1000,2000,1000|Orders,30,80,50|Total,1030,2080,1050",
        "Variant,Visitors,Orders|A,1K,30|B,2.0k,80",
        "Variant;Visitors;Orders|A;1,0 K;30|B;0,002M;80",
        "Variant,Visitors,Orders|A,0.001m,30|B,0.000002B,80",
        "Clicked,A,B|No,970,1920|Yes,30,80",
        '"","Var1","Var2","Freq"|"1","A","no",970|"2","B","no",1920|"3","A","yes",30|4,B,yes,80',
        "Variant,Visitors,Enrolled|A,1000,30|B,2000,80",
    ],
)
def test_other_ways_to_write_counts(text):
    reading = read(text)
    assert reading.arms == [bc.Bernoulli(0.03, name="A"), bc.Bernoulli(0.04, name="B")]
    assert reading.sizes == [1000, 2000]


def test_outcomes_beside_their_shares_or_in_unknown_words():
    assert means("Ad,Click,Rate|A,Click,3%|A,No-click,97%|B,Click,4%|B,No-click,96%") == AB
    text = "arm,fate,n|A,lived,3|A,died,97|B,lived,4|B,died,96"
    assert means(text, reward="fate", rewarded="lived") == AB


def test_only_the_foot_of_a_table_has_totals_with_a_colon():
    assert len(means("arm,n,wins|A,10,1|Total: free shipping,20,3|B,40,9|Total: all,70,13")) == 3


def test_a_crosstab_of_ratings():
    reading = read("film,1,2,3|A,1,0,3|B,5,5,0", layout="support")
    assert ([arm.mean for arm in reading.arms], reading.sizes) == ([2.5, 1.5], [4, 10])


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("1", ""),
        ("yes", ""),
        ("TRUE", ""),
        ("x", ""),
        ("clicked", ""),
        ("click", "no click"),
        ("Sale", "None"),
    ],
)
def test_a_log_with_words_or_blanks(yes, no):
    reading = read(f"ad,clicked|A,{no}|A,{yes}|B,{yes}|A,{no}|B,{no}|A,{no}")
    assert reading.arms == [bc.Bernoulli(0.25, name="A"), bc.Bernoulli(0.5, name="B")]
    assert any("blanks were read as 0" in text for text in reading.warnings) == (not no)


def test_blanks_are_zeros_only_beside_nothing_but_ones():
    assert means("ad,clicked|A,1|A,|A,0") == {"A": 0.5}
    assert means("ad,clicked|A,1|A,|A,NA") == {"A": 0.5}
    assert means("Ad 1,Ad 2|1,|,|1,1|,") == {"Ad 1": 0.5, "Ad 2": 0.25}
    assert means("ad,clicked|" + "A,|" * 499 + "A,1") == {"A": 0.002}


@pytest.mark.parametrize("rows", ["A,50,3|A,50,|B,100,4", "A,25,3|A,25,0|A,9,|A,9,|B,100,4"])
def test_a_blank_count_is_a_gap_if_it_is_alone_or_the_column_has_zeros(rows):
    reading = read(f"ad,views,clicks|{rows}")
    assert [arm.mean for arm in reading.arms] == [0.06, 0.04]
    assert "no number in 'clicks'" in reading.warnings[0]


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ad,views,clicks|A,100,3|A,,|A,0,|A,50,NA|B,100,4", AB),
        ("arm,score|A,3|A,|A,5|B,1", {"A": 4, "B": 1}),
        ("law,mean|bernoulli,0.3|bernoulli,0.5", {0: 0.3, 1: 0.5}),
        ("arm,mean|red,0.2|green,0.5|blue,0.3", {"red": 0.2, "green": 0.5, "blue": 0.3}),
        ("A,B,B-A|0.2,0.5,0.3|0.4,0.5,0.1", {"A": 0.3, "B": 0.5}),
        ("group,page,won|all,A,1|all,A,0|all,B,1", {"A": 0.5, "B": 1}),
        ("arm,converted,users|A,0,9|A,1,1|B,0,10", {"A": 0.1, "B": 0}),
        ("ad,day,views,clicks|A,Mon,50,1|a,Tue,50,2|B,Mon,50,4|B,Tue,50,0", AB),
        ("arm,rate|A,3%|B,4%|C,1%", AB | {"C": 0.01}),
        ("group,Buyers,Visitors without purchase|A,30,970|B,80,1920", AB),
    ],
)
def test_tables_that_only_resemble_a_doubt_need_no_question(text, expected):
    assert means(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("north,1,0,0,1,1|south,0,0,1,0|east,1,1,0", {"north": 0.6, "south": 0.25, "east": 2 / 3}),
        ("A,1,,1,|B,,,1,1|C,1,1,,1", {"A": 0.5, "B": 0.5, "C": 0.75}),
        (
            "Variant,Device,Sessions,Orders|A,PC,400,10|,Phone,600,20|A Total,,1000,30|"
            "B,PC,900,30|,Phone,1100,50|B Total,,2000,80|Grand Total,,3000,110",
            AB,
        ),
        (f"{COUNTS}|,3000,110,Grand total", AB),
        (f"{COUNTS}|X,1000,50|NULL,4000,160|3 rows in set", AB | {"X": 0.05}),
        (f"{COUNTS}|Holdout,2000,20|Łącznie,5000,130", AB | {"Holdout": 0.01}),
        ("arm,-1,0,2,10|A,0.5,0,0.5,0|B,0,0.9,0,0.1", {"A": 0.5, "B": 1}),
        ("ad,views,conversions|A,100,2.5|B,100,4", {"A": 0.025, "B": 0.04}),
        ("ad,impression,click|A,1,1|A,1,0|A,0,0|B,1,0", {"A": 0.5, "B": 0}),
        ("A,B|TRUE,FALSE|TRUE,TRUE|FALSE,FALSE|TRUE,FALSE", {"A": 0.75, "B": 0.25}),
        ("A,yes|B,no|A,no|B,no", {"A": 0.5, "B": 0}),
        ("user,variant,seconds|u,A,3|v,A,|w,B,5|x,B,NA|y,B,-|z,B,7", {"A": 3, "B": 6}),
        ("Exported,2025|arm,rate|A,0.03|B,0.04", AB),
        ("day,arm,visitors,orders|1,A,50,1|1,B,9,0|2,A,50,0|2,B,11,1", {"A": 0.01, "B": 0.05}),
        ("day,arm,n,ctr|1,A,30,2|1,B,10,4|2,A,10,6|2,B,10,4", AB),
        ("arm,converted,number|A,0,97|A,1,3|B,0,96|B,1,4", AB),
        ("arm,converted,count,percent|A,0,97,97%|A,1,3,3%|B,0,48,96%|B,1,2,4%", AB),
        ("trial,A,B|1,5,7|2,6,8|3,4,9|Mean,5,8|SD,1,1", {"A": 5, "B": 8}),
        ("Ad,Views,Clicks|Old,990,99|A,1010,101|B,1000,100", {"Old": 0.1, "A": 0.1, "B": 0.1}),
        ("Subject,n,Status|A,97,not opened|A,3,opened|B,96,not opened|B,4,opened", AB),
        ("treatment,converted|yes,1|no,0|yes,0|no,0", {"yes": 0.5, "no": 0}),
        (",0|x,0.11|y,0.4|z,0.27", {"x": 0.11, "y": 0.4, "z": 0.27}),
        ("arm,n,wins|Cart,1000,100|Cart total,1010,101", {"Cart": 0.1, "Cart total": 0.1}),
        ("method,total,correct|A,100,3|B,100,4", AB),
        ("headline,ctr|Best value,0.03|Low cost,0.04", {"Best value": 0.03, "Low cost": 0.04}),
        ("treated,cured|1,0|0,0|1,1|0,0", {"1": 0.5, "0": 0}),
        ("arm,seconds|Grid,1|grid.,3|List,5|List,7", {"Grid": 2, "List": 6}),
        ("sep=;|arm;rate|A;0,03|B;0,04", AB),
        ("Red,Blue|-5.5,2.5|4.5,-6.5|-0.5,1", {"Red": -0.5, "Blue": -1}),
    ],
)
def test_reports_logs_and_grids_as_they_come(text, expected):
    assert means(text) == pytest.approx(expected)


def test_the_layout_of_counts_settles_which_is_which():
    assert means("A,30,1000|B,80,2000", layout="counts") == AB


def test_a_markdown_table():
    sheet = load_sheet(
        "| Ad | Shown | Clicked |\n|:--|--:|--:|\n| A | 1,000 | 30 |\n| B | 50 | 2 |"
    )
    assert {arm.name: arm.mean for arm in interpret(sheet).arms} == AB


def test_a_long_log_is_not_split_by_its_serial_codes():
    rows = (f"{n * 7919:x}z,{'red' if n % 2 else 'blue'},{n % 4 // 3}" for n in range(6000))
    assert means("auction,colour,won|" + "|".join(rows)) == {"blue": 0, "red": 0.5}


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

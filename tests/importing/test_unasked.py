"""Tables that have one sensible reading are read unasked. A | stands for a line break."""

import pytest
from tables import AB, COUNTS, means, read

import bandit_core as bc
from bandit_core.importing import interpret, load_sheet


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
        ("A,B|1,5|2,7|3,3", {"A": 2, "B": 5}),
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


def test_a_markdown_table():
    sheet = load_sheet(
        "| Ad | Shown | Clicked |\n|:--|--:|--:|\n| A | 1,000 | 30 |\n| B | 50 | 2 |"
    )
    assert {arm.name: arm.mean for arm in interpret(sheet).arms} == AB


def test_a_long_log_is_not_split_by_its_serial_codes():
    rows = (f"{n * 7919:x}z,{'red' if n % 2 else 'blue'},{n % 4 // 3}" for n in range(6000))
    assert means("auction,colour,won|" + "|".join(rows)) == {"blue": 0, "red": 0.5}

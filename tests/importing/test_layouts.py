"""Each layout, in the forms that people have it. A | stands for a line break."""

import pytest

import bandit_core as bc
from bandit_core.importing import LAYOUTS, ROLES, interpret, load_sheet


def read(text, **options):
    return interpret(load_sheet(text.replace("|", "\n").encode()), **options)


def means(reading):
    return [arm.mean for arm in reading.arms]


UNNAMED = [
    ("0.7|0.25|0.7", "rates", [0.7, 0.25, 0.7]),
    ("0,7|0,25|0,1", "rates", [0.7, 0.25, 0.1]),
    ("Second instance|70%|2,5%", "rates", [0.7, 0.025]),
    ("# the number of arms first|3|0.7|0.2|1/4", "rates", [0.7, 0.2, 0.25]),
    ("0.1, 0.5, 0.4", "rates", [0.1, 0.5, 0.4]),
    ("0,1 0,5 0,4", "rates", [0.1, 0.5, 0.4]),
    ("1,0.3|2,0.7", "rates", [0.3, 0.7]),
    ("0 0.5 1|0.2 0.3 0.5|0.1 0.1 0.8", "support", [0.65, 0.85]),
    ("Instance for task 3|0   0,5\t1 | 0,2 0,3 0,5", "support", [0.65]),
    ("0 1|0.3 0.7|0.6 0.4", "support", [0.7, 0.4]),
    ("0 3 6|0.33 0.33 0.33", "support", [3]),
    ("0 0.5 1|1 0 0|0 1 0", "support", [0, 0.5]),
    ("1,0,1|0,0,1|0,1,1|0,0,0|" * 4, "columns", [0.25, 0.25, 0.75]),
    ("Visitors,100,200|Orders,10,30", "transposed", [0.1, 0.15]),
]

NAMED = {
    "rates": [
        "page,ctr|X,0.1|Y,0.15",
        "X 0.1|Y 0.15",
        "page,CTR (%)|X,10|Y,15",
        "page,conversion rate|X,10|Y,15",
        "page,visitors,conversion|X,100,0.1|Y,200,0.15",
        "arm,mean,sd|X,0.1,0.3|Y,0.15,0.4",
        "date,arm,visitors,ctr|2025-01-01,X,100,4%|2025-01-02,X,300,12%|2025-01-01,Y,100,15%",
    ],
    "counts": [
        "orders,arm,visitors|10,X,100|30,Y,200",
        "Gruppe;Besucher;Käufe|X;1.000;100|Y;2.000;300",
        "arm,converted,not converted|X,10,90|Y,30,170",
        "arm,Yes,No|X,10,90|Y,30,170",
        "Ad,Clicks,Conversions|X,100,10|Y,200,30",
        "arm,visitors,orders|X,100,10|Y,200,30|All variants,300,40",
        "arm,visitors,orders|Total,300,40|X,100,10|Y,200,30|Source: our shop, March",
        "Ad,Day,Shown,Clicked|X,Mon,10,3|Y,Mon,100,10|X,Tue,90,7|Y,Tue,100,20",
        "Ad,Day,Shown,Clicked|X,Mon,10,3|,Tue,90,7|Y,Mon,100,10|,Tue,100,20",
        "Ad,Day,Shown,Clicked|X,Mon,10,3|X,Tue,90,7|X Total,,100,10|Y,Mon,200,30",
        'Campaign report|"1 March 2025 - 31 March 2025"|'
        "Campaign status,Campaign,Budget,Currency code,Clicks,Impr.,CTR,Avg. CPC,Cost|"
        'Enabled,X,10.00,USD,"1,200","12,000",10.00%,0.5,$600.00|'
        'Paused,Y,5.00,USD,900,"6,000",15.00%,1.2,"$1,080.00"|'
        'Total: Account, --, --,USD,"2,100","18,000",11.67%,0.8,"$1,680.00"',
    ],
    "transposed": [
        ",X,Y|Users,100,200|Purchases,10,30|Uplift,,50%",
        ",X,Y,Total|Converted,10,30,40|Not converted,90,170,260|Total,100,200,300",
        "Metric,X,Y,Comment|Besucher,100,200,fine|Treffer,10,30,checked",
        ",X,Y|Rate,10%,15%",
        ",X,Y|Total,100,200|Orders,10,30",
    ],
    "frequencies": [
        "variant,converted,count|X,0,90|X,1,10|Y,0,170|Y,1,30",
        "arm,value,probability|X,0,0.5|X,0.2,0.5|Y,0.1,0.9|Y,0.6,0.1",
    ],
    "log": [
        "arm,reward|X,0.2|Y,0.1|X,0|Y,0.2",
        "t,arm,reward,regret|1,X,0.2,0|2,Y,0.1,0|3,X,0,0.1|4,Y,0.2,0.1",
        "arm;revenue|X;0,20 €|Y;0,15 €|X;0",
    ],
    "columns": [
        "X,Y|0.1,0.2|0.2,0.1|0,",
        "X,Y|0.1,0.15",
        "X,Y,note|0.1,0.2,|0.1,0.1,checked",
        "day,X,Y|Mon,0.2,0.1|Tue,0,0.2|Average,0.1,0.15",
    ],
    "support": [
        "arm,0,0.5,1|X,0.8,0.2,0|Y,0.8,0.1,0.1",
        "value,X,Y|0,0.8,0.8|0.5,0.2,0.1|1,0,0.1",
    ],
}


@pytest.mark.parametrize(("text", "layout", "expected"), UNNAMED)
def test_arms_without_names(text, layout, expected):
    reading = read(text)
    assert (reading.layout, means(reading)) == (layout, pytest.approx(expected))
    assert {arm.name for arm in reading.arms} == {None}


@pytest.mark.parametrize(("layout", "text"), [(k, t) for k, ts in NAMED.items() for t in ts])
def test_named_arms(layout, text):
    reading = read(text)
    assert [arm.name for arm in reading.arms] == ["X", "Y"]
    assert (reading.layout, means(reading)) == (layout, pytest.approx([0.1, 0.15]))
    assert layout in LAYOUTS
    assert set(reading.chosen) <= set(ROLES[layout])


@pytest.mark.parametrize("text", [text for texts in NAMED.values() for text in texts])
def test_a_form_can_send_back_what_was_understood(text):
    first = read(text)
    assert read(text, **first.chosen).arms == first.arms
    assert read(text, layout=first.layout).arms == first.arms
    assert read(text, layout=first.layout, **first.chosen).arms == first.arms


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("TRUE", "false"), ("Yes", "no"), ("Y", "N"), ("1.0", "0.0")]
)
def test_answers_give_bernoulli_arms_in_the_order_of_the_file(yes, no):
    reading = read(f"group,success|T,{yes}|C,{no}|T,{no}|C,{no}|T,{yes}|T,{yes}")
    assert reading.arms == [bc.Bernoulli(0.75, name="T"), bc.Bernoulli(0, name="C")]
    assert reading.sizes == [4, 2]


def test_other_rewards_give_the_empirical_law():
    arms = read("menu,wait|long,30|short,12|long,10|long,30|long,20").arms
    assert arms[0] == bc.Finite([10, 20, 30], [0.25, 0.25, 0.5], name="long")


def test_ids_times_and_traits_are_not_rewards():
    reading = read(
        "user_id,timestamp,group,landing_page,age,converted|"
        "851,2024-01-21 22:11:48,control,old,30,0|804,2024-01-12 08:01:45,treatment,new,41,1|"
        "661,2024-01-11 16:55:06,treatment,old,22,0|853,2024-01-08 18:28:03,control,old,57,0"
    )
    assert reading.chosen == {"arm": "group", "reward": "converted"}
    assert means(reading) == [0, 0.5]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item_id,position,click|14,1,0|3,2,1|14,3,1", {"14": 0.5, "3": 1}),
        ("treatment,converted|0,1|1,0|0,0|1,0", {"0": 0.5, "1": 0}),
        ("control,treatment|0,1|1,0|0,0|1,0", {"control": 0.5, "treatment": 0.25}),
        ("Ad 1,Ad 2,Ad 3|1,0,0|0,1,0|0,0,1|1,0,0", {"Ad 1": 0.5, "Ad 2": 0.25, "Ad 3": 0.25}),
        ("0,1,2|1,0,1|0,0,1", {"0": 0.5, "1": 0, "2": 1}),
        ("Old,New,age|1,0,30|1,1,45", {"Old": 1, "New": 0.5}),
        ("Low cost,One click|1,0|1,1", {"Low cost": 1, "One click": 0.5}),
        ("A,1,0,1,1|B,0,0,1,0", {"A": 0.75, "B": 0.25}),
        ("version,clicked|1.1,1|1.10,0|1.1,0|007,1", {"1.1": 0.5, "1.10": 0, "007": 1}),
        ("name,rate|Total Recall,0.3|None,0.4|NA,0", {"Total Recall": 0.3, "None": 0.4, "NA": 0}),
        ('name,rate|<i>a</i>,0.5|=A1,0|"5"", $2",1', {"<i>a</i>": 0.5, "=A1": 0, '5", $2': 1}),
        ("Ad  Views  Clicks|Old  40  4|One click  50  10", {"Old": 0.1, "One click": 0.2}),
    ],
)
def test_names_that_could_pass_for_something_else(text, expected):
    assert {arm.name: arm.mean for arm in read(text).arms} == expected


def test_the_user_can_choose_other_columns():
    text = "Ad,Device,Views,Clicks,Sales|a,phone,100,10,1|b,phone,100,30,3|a,laptop,50,10,5"
    reading = read(text, arm="device", trials="Clicks", successes="Sales")
    assert reading.arms == [bc.Bernoulli(0.1, name="phone"), bc.Bernoulli(0.5, name="laptop")]
    assert reading.sizes == [40, 10]


def test_a_transposed_table_offers_its_rows():
    reading = read("What,X,Y|Sent,100,200|Opened,50,80|Bought,5,4", successes="Bought")
    assert reading.columns == ["What", "Sent", "Opened", "Bought"]
    assert means(reading) == [0.05, 0.02]


def test_skipped_rows_are_grouped_and_numbered_as_in_the_file():
    reading = read("My test||arm,reward|A,1|A,|B,0||,1|B,n/a|B,1")
    assert reading.skipped == [
        "Skipped row 1: above the table.",
        "Skipped row 8: no arm in 'arm'.",
        "Skipped rows 5, 9: no number in 'reward'.",
    ]
    assert reading.warnings == reading.skipped[1:]
    assert reading.sizes == [1, 2]


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("NA|0.3|0.4", "row 1"),
        ("arm,n,wins|A,10,1|B,0,0", "'B': no data"),
        ("arm,n,wins|A,1.2K,1|B,20,3", "rounded numbers, such as 1.2K"),
        ("arm,reward|Old,1|old,0|Old,0", "capitals"),
        ('arm,revenue|A,"1,250"|A,30', "read as 1250"),
        ("arm,CTR %|A,0.4|B,0.2", "percentages"),
    ],
)
def test_nothing_is_dropped_or_assumed_in_silence(text, remark):
    assert remark in " ".join(read(text).warnings)

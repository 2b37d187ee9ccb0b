"""What programs, reports and data sets write. A | stands for a line break."""

import pytest
from tables import read

import bandit_core as bc


@pytest.mark.parametrize(
    "text",
    [
        "[0.1, 0.5, 0.9]",
        "[0.1,0.5,9e-1]",
        "[0.1 0.5| 0.9]",
        "# Task 1|means = [0.1, 0.5, 0.9]  # the last is best",
        "mu = np.array([.1, .5, .9])",
        "[|  0.1,|  0.5,|  0.9,|]",
        "p <- c(0.1, 0.5, 0.9)",
        "[1] 0.1 0.5 0.9",
        "means: 0.1, 0.5, 0.9",
        "means = 0.1,0.5,0.9",
        "0.1 # worst|0.5|0.9 # best",
        "3|0.1 0.5 0.9",
        "arm 1 0.1|arm 2 0.5|arm 3 0.9",
        ",0|0,0.1|1,0.5|2,0.9",
    ],
)
def test_lists_of_means(text):
    reading = read(text)
    assert reading.arms == [bc.Bernoulli(0.1), bc.Bernoulli(0.5), bc.Bernoulli(0.9)]
    assert not reading.warnings


@pytest.mark.parametrize(
    "text",
    [
        "X: 0.1|Y: 0.3",
        "X=0,1|Y = 30%",
        "Subject,Successful Deliveries,Unique Opens,Open Rate|X,100,10,10%|Y,100,30,30%",
        "Player,games,wins,losses|X,100,10,50|Y,100,30,20",
        "variant,click,no_click|X,10,90|Y,30,70",
        "variant,visitors,No. clicks|X,100,10|Y,100,30",
        "group,False,True|X,90,10|Y,70,30",
        ",variant,visitors,bounce rate|0,X,100,10%|1,Y,100,30%",
        ",model,accuracy|7,X,0.1|2,Y,0.3",
        '"arm" "n" "rate"|"1" "X" 100 0.1|"2" "Y" 100 0.3',
        '"arm";"n";"wins"|"1";"X";100;10|"2";"Y";100;30',
        "# Trial 2, spring, all ages|arm,rate|X,0.1|Y,0.3",
        "email,open rate|X,0.1|Y,0.3",
        '"n"\t"wins"|"X"\t100\t10|"Y"\t100\t30',
        "   arm  mean|0    X   0.1|1    Y   0.3",
    ],
)
def test_named_rates(text):
    reading = read(text)
    assert reading.arms == [bc.Bernoulli(0.1, name="X"), bc.Bernoulli(0.3, name="Y")]
    assert not reading.warnings


@pytest.mark.parametrize(
    "text",
    [
        "arm,mu,sigma|X,0.5,2|Y,-3,1",
        "arm,mean,variance|X,0.5,4|Y,-3,1",
        "arm,n,reward_mean,reward_std,std error|X,100,0.5,2,0.2|Y,100,-3,1,0.1",
        "group,count,mean,std,min,50%,max|X,9,0.5,2,-1,0,4|Y,9,-3,1,-5,-3,0",
        ",X,Y|Mean,0.5,-3|Standard deviation,2,1",
    ],
)
def test_means_with_a_spread_give_gaussian_arms(text):
    reading = read(text)
    assert reading.arms == [bc.Gaussian(0.5, 2, name="X"), bc.Gaussian(-3, 1, name="Y")]
    assert read(text, layout=reading.layout, **reading.chosen).arms == reading.arms


def test_gaussian_arms_whose_numbers_could_pass_for_rates_or_clicks():
    assert read("mu,sigma|0,1|1,1").arms == [bc.Gaussian(0, 1), bc.Gaussian(1, 1)]
    reading = read("n,mean,sd|30,0.1,0.3|40,0.5,0")
    assert reading.arms == [bc.Gaussian(0.1, 0.3), bc.Finite([0.5], [1])]
    assert reading.sizes == [30, 40]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("userId,movieId,rating,timestamp|1,31,2,964|1,7,3,965|2,31,5,966", {"31": 3.5, "7": 3}),
        ("user_id,video_id,clicked|1,5,0|1,7,1|2,5,1", {"5": 0.5, "7": 1}),
        ("subject,trial,choice,reward|1,1,2,1|1,2,1,0|2,1,2,0", {"2": 0.5, "1": 0}),
        ("Column 1,Column 2|5,3|7,4|9,8", {"Column 1": 7, "Column 2": 5}),
    ],
)
def test_numbered_arms(text, expected):
    assert {arm.name: arm.mean for arm in read(text).arms} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("arm,ctr,sd|A,0.1,0.3|B,0.5,0.2", "'sd' was ignored"),
        ("arm,mean,sd|A,2,1|A,3,1|B,6,2", "'sd' was ignored"),
        ("user_id,country,converted|1,UK,1|2,US,0|3,UK,0", "Took 'country' as the arms"),
        ("arm,reward|A,1|A,0", "Only one arm"),
        ("0|0.1|0.5", "if it is a header"),
    ],
)
def test_doubts_are_warnings(text, warning):
    assert warning in " ".join(read(text).warnings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T = 1000|means = [0.1, 0.5, 0.9]", "Row 2 is a list in brackets"),
        ("m = np.array([0.1, 0.5, 0.9], dtype=float)", "Row 1 is a list in brackets"),
        ("m: list[float] = [0.1, 0.5, 0.9]", "Row 1 is a list in brackets"),
        ("[[1 0 1]| [0 0 1]]", "Row 1 is a list in brackets"),
        ("user_id,store_id,sku_id,clicked|1,5,3,0|1,7,3,1|2,5,4,0", "'store_id' or 'sku_id'"),
        ("userId,movieId,rating|1,31,2|1,7,3", "No column names the arms"),
        ('"arm","rate"|"A",0,5|"B",0,25', "Row 2 has more cells"),
        ("round,arm,reward|1,A,5,200|2,B,3,400", "Row 2 has more cells"),
        ("arm,mean|A,5.2|B,3.1", "standard deviations"),
        ("arm,mean,sd|A,5,1|B,3,-1", "Row 3: '-1' in 'sd' is negative"),
    ],
)
def test_the_cause_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)

"""What the fast path answers, and above all what it leaves alone."""

import re
import subprocess
import sys

import pytest

from resolve.fastpath.computing import compute

ANSWERS = {
    "12 * (3 + 4)": "12 * (3 + 4) = 84",
    "What is 0.1 + 0.2?": "0.1 + 0.2 = 0.3",
    "what's 1/3": "1 / 3 = 1/3 ≈ 0.333333333333333",
    "2^64": "2 ** 64 = 18446744073709551616",
    "2**-2": "2 ** -2 = 0.25",
    "-5 + 5": "-5 + 5 = 0",
    "1,000 x 1,000 =": "1,000 * 1,000 = 1000000",
    "0xff + 0b1": "0xff + 0b1 = 256",
    "17 mod 5": "17 % 5 = 2",
    "calculate 15% of 80": "15 / 100 * 80 = 12",
    "what is 20!": "20! = 2432902008176640000",
    "the square root of 2": "sqrt(2) ≈ 1.4142135623731",
    "sqrt(2.25)": "sqrt(2.25) = 1.5",
    "8 ** (1/3)": "8 ** (1 / 3) = 2",
    "请计算\uff083\uff0b4\uff09乘以2等于多少\uff1f": "(3 + 4) * 2 = 14",
    "2的10次方是多少": "2 ** 10 = 1024",
    "255 in hex": "255 = 0xff",
    "convert 0b1010 to decimal": "0b1010 = 10",
    "hex ff to binary": "0xff = 0b11111111",
    "-35 in base 36": "-35 = -z (base 36)",
    "把255转换成十六进制": "255 = 0xff",
    "二进制1010的十进制是多少": "0b1010 = 10",
    "mean of 1, 2, 3 and 4": "mean(1, 2, 3, 4) = 2.5",
    "What is the median of [5, 1, 3]?": "median(5, 1, 3) = 3",
    "population standard deviation of 2 4 4 4 5 5 7 9": "population standard deviation(2, 4, 4, 4, 5, 5, 7, 9) = 2",
    "12和18的最大公约数": "gcd(12, 18) = 6",
    "求1、2、3的平均值": "mean(1, 2, 3) = 2",
    "convert 5 miles to km": "5 miles = 8.04672 km",
    "100 °C in Fahrenheit": "100 °C = 212 Fahrenheit",
    "12 in in cm": "12 in = 30.48 cm",
    "how many seconds are in a day?": "1 day = 86400 seconds",
    "1 GiB in bytes": "1 GiB = 1073741824 bytes",
    "5公里等于多少米": "5 公里 = 5000 米",
    "days between 2024-03-01 and 2024-02-01": "29 days from 2024-03-01 to 2024-02-01",
    "What day of the week was July 4, 1976?": "1976-07-04 (Sunday)",
    "2024-01-15 + 30 days": "2024-01-15 + 30 days = 2024-02-14 (Wednesday)",
    "2024年1月15日是星期几": "2024-01-15 (Monday)",
    "is 1900 a leap year?": "1900 is not a leap year",
    "timestamp 1700000000 to date": "1700000000 = 2023-11-14 22:13:20+00:00 (Tuesday, UTC)",
    "2024-07-01 3pm New York in UTC": (
        "2024-07-01 15:00:00-04:00 (Monday, America/New_York) = 2024-07-01 19:00:00+00:00 (Monday, UTC)"
    ),
    'how many words are in "the quick brown fox"?': 'Words in "the quick brown fox": 4',
    "How many r's are in the word strawberry?": '"r" in "strawberry": 3',
    "3 squared plus 4 squared": "3 ** 2 + 4 ** 2 = 25",
    "“𠮷野家”有几个汉字": 'Chinese characters in "𠮷野家": 3',
    "“你好世界”有几个汉字": 'Chinese characters in "你好世界": 4',
}
TASKS = """
fix 1 + 1 | 1 + 1 should be 2 | 1 + 1 = 3 | add 2 and 3 | add 1 + 1 to the tests | 1.2.3 | v1.2 | 1.2.3 - 1.2.4 | 3.11+
2024-01-15 | what is 2024-01-15? | 2024-1-5 | 1/2/2024 | 12/25 | 24/7 | 555-1234 | +1 555-1234 | (555) 123-4567 | 1-2
#123 | 404 | 404! | 404? | what is 404 | -1 | +1 | (1) | 0x10 | 100% | 1920x1080 | 2x | 10:30 | 127.0.0.1 | 10.0.0.0/8
3/4 tests fail | 2 + 2 returns 5 | why is 0.1 + 0.2 not 0.3? | 1 + 1 in calc.py | 1 + 1; rm it | 1 + 1 # fix | --1 + 2
factorial(5) | mean([1, 2, 3]) | sqrt | sqrt() | 2(3) | () | 1 if 2 else 3 | n0 + 1 | 1 < 2 | 1 * * 2 | ... | 1 + ...
count lines in main.py | count words in README | how many words in "README.md" | how many characters in "Makefile"
count the words in "notes" | count characters in "src/app" | how many words in the file "my notes" | count the letters
convert 5 km to miles in utils.py | convert km to miles | convert 5 files to json | 3 tests in ci | 2 days to fix
add 255 in hex | convert ids to hex | print 255 in hex | convert color to hex | hex face to decimal
2 to 3 | 32 to 64 bit | 3.9-3.12 | 3.10/3.11 | 12 / 25 / 2024 | 2024 - 1 - 15
mean of the list | the mean of 1, 2, 3 is wrong | sum of 1 | implement the median of 1, 2, 3 | list of 1, 2, 3
today | now | time | date | current time | the current date | time in utc | what time is it in the logs | 30 days
what is the time in parser | show days between 2024-01-01 and 2024-02-01 | bump 2024-01-15 + 30 days | what is this?
修复 1 + 1 | 1+1的结果不对 | 3/4的测试失败 | 统计main.py的行数 | 把utils.py里的5公里转换成英里 | 实现255转十六进制
计算平均值 | 添加计算1、2、3的平均值的函数 | 2024年1月15日 | “main.py”有多少个字符 | 显示现在几点 | 把颜色转换成十六进制
count the vowels in the word bank | how many letters are in the word list?
"""
AMBIGUOUS = """
1/0 | 0**0 | -7 % 3 | -7 // 2 | 0xf ^ 1 | 010 + 1 | 1,5 + 1 | 2² + 1 | 100 + 10% | 10% + 5 | 6除2 | (-8) ** (1/3) | 5!!
sqrt(2) * sqrt(2) - 2 | 1010 in decimal | 010 in hex | 5 in base 1 | variance of 1, 2, 3 | sum of 1,234, 5
sum of 1,5 2,5 | mode of 1, 2 | 1 ton in kg | 1 gallon in liters | 1 KB in bytes | 1 month in days | 5 kg in km
what day is 01/02/2024 | what day is 2023-02-30 | 2024-01-31 + 1 month
3pm CST in UTC | 2024-03-10 2:30 New York in UTC
how many words in "你好 世界" | how many r's in "Rare" | how many vowels in "rhythm"
3 squared cubed | 2^3 squared | 50 % + 5 | 50% plus 5 | how many ms in "1 second" | how many e's in "café"
(sqrt(1e200+1) - 1e100) * 1e100 + 1 | sqrt(1e200+1) - sqrt(1e200+2) + 1e-150
"""
HUGE = ["9**9**9", "what is 99999999!", "10**10**10 % 7", "1e999999999 * 2", "2 ** 1e999", "0.5 ** -99999999"]
HUGE += ["(" * 240 + "1+1" + ")" * 240, "-" * 400 + "1+1", "9" * 5000 + " + 1", "(9**999)**999", "1000! * 1000!"]
HUGE += ["product of" + " 1e99" * 35]


def split_tasks(text):
    return [task.strip() for line in text.strip().splitlines() for task in line.split(" | ")]


@pytest.mark.parametrize("task", ANSWERS)
def test_answers(task):
    assert compute(task).text == ANSWERS[task]


@pytest.mark.parametrize(
    "tasks", [split_tasks(TASKS), split_tasks(AMBIGUOUS), HUGE], ids=["tasks", "ambiguous", "huge"]
)
def test_declines(tasks):
    assert {task: found.text for task in tasks if (found := compute(task))} == {}


def test_a_question_inside_a_task_is_declined():
    frames = [
        "fix {}",
        "{} fails",
        "{} in utils.py",
        "test that {}",
        "{}\nFix it.",
        "{}, then commit",
        "修复{}",
        "{}报错",
    ]
    assert [task for question in ANSWERS for frame in frames if compute(task := frame.format(question))] == []


@pytest.mark.parametrize(("task", "kinds"), [("12*(3+4)", ["arithmetic", "numbers"]), ("mean() is off; fix it", [])])
def test_a_task_loads_only_the_kind_that_it_may_be(task, kinds):
    program = "import sys; from resolve.fastpath.computing import compute; compute(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, task], text=True)
    assert sorted(re.findall(r"fastpath\.(\w+)", loaded)) == sorted(["computing", "question", *kinds])

"""The plugin's fixtures, and the strictness of the Renode models behind them."""

import pytest

from benchmarks.cycle import count_cycles
from firebayes.codegen.toolchain.build import build
from firebayes.trainer.base.errors import CheckFailed, InputError

RCC_CR, RCC_APB1ENR, TIM7_ARR, USART1_BRR = 0x40023800, 0x40023824, 0x4000142C, 0x40013808
RAM_END = 0x20000000 + 10 * 1024


def test_a_users_test(board):
    assert (board.leds(), board.is_sounding()) == ({"green"}, False)
    board.inject_fault("dht11-absent")
    assert board.wait_for_alarm("fault", timeout_s=30).faults == {"dht11-absent"}
    board.play("smoldering")
    board.wait_for_alarm("fire", timeout_s=3600)
    assert (board.leds(), board.is_sounding()) == ({"yellow"}, True)
    assert board.check() == len(board.history)


def test_mistakes_in_a_test_are_named(board):
    with pytest.raises(CheckFailed, match="no alarm=fire within 10 s"):
        board.wait_for_alarm("fire", timeout_s=10)
    for mistake in (board.inject_fault, board.wait_for_alarm, board.play):
        with pytest.raises(InputError, match="smok"):
            mistake("smok")
    with pytest.raises(CheckFailed, match="Renode refused"):
        board.renode("mq2 Smok 1")


def test_the_check_notices_a_wrong_line(board):
    board.wait(4)
    board.messages[-1].fields["smoke"] = "0.25"
    with pytest.raises(CheckFailed, match="but the reference"):
        board.check()


def test_every_cycle_of_a_fire_keeps_its_budget_of_instructions(board):
    assert 0 < max(count_cycles(board)) <= 15_000
    assert (board.status.fire_class, board.status.alarm) == ("OF", "fire")


def test_the_stack_stays_within_its_computed_bound(new_board):
    new_board.renode(f"sysbus ZeroRange {RAM_END - 2048} 2048")
    new_board.commission()
    new_board.events()
    new_board.classify("flaming")
    words = [
        int(new_board.renode(f"sysbus ReadDoubleWord {RAM_END - depth}"), 0)
        for depth in range(1024, 0, -4)
    ]
    used = 1024 - 4 * next(index for index, word in enumerate(words) if word)
    assert 200 < used <= build(new_board.project).stack_bytes


@pytest.mark.parametrize(
    ("address", "value", "fault", "complaint"),
    [
        (RCC_CR, 0x01000300, "adc", "no clock without HSI"),
        (TIM7_ARR, 10_000, "dht11-absent", None),  # a start pulse of 10 ms
        (RCC_APB1ENR, 0x10000022, "adc", "used without its clock"),  # TIM6
    ],
)
def test_the_models_give_no_data_where_silicon_would_not(
    new_board, address, value, fault, complaint
):
    new_board.wait(5)
    assert new_board.check() == 2
    new_board.renode(f"sysbus WriteDoubleWord {address} {value}")
    new_board.wait(8)
    assert new_board.status.faults == {fault}
    if complaint:
        with pytest.raises(CheckFailed, match=complaint):
            new_board.check()


def test_a_wrong_baud_rate_sends_nothing(new_board):
    new_board.wait(1)
    new_board.renode(f"sysbus WriteDoubleWord {USART1_BRR} 139")
    new_board.wait(4)
    assert new_board.history == []


def test_the_factory_calibration_is_read_from_the_parts_own_address(new_board):
    new_board.wait(1)
    assert new_board.identify()["vrefcal"] == "1652"

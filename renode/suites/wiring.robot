*** Settings ***
Documentation    Pins that are moved, inverted, left out or added.
Resource         board.resource
Test Teardown    Finish Case


*** Variables ***
@{ACTIVE LOW}    green    buzzer    fire_relay    mq7_heater


*** Test Cases ***
Moved And Inverted Pins Change The Firmware And The Board Together
    Rewired Board
    Should Stay Quiet And Green    10
    Outputs Should Be    fire_relay=off    co_relay=off    healthy=on
    Levels Of Port B Should Be    5=0    12=1    14=0    15=1
    Set Air    co_ppm=80
    Wait    150
    Should Be True    abs($board.status.co_ppm - 80) < 4
    Set Air    co_ppm=0
    Start A Smoke Alarm
    Outputs Should Be    fire_relay=on    co_relay=off    interconnect=on
    Levels Of Port B Should Be    5=1    12=0    14=0    15=1
    Buzzer Should Sound Temporal 3

Healthy Drops Without Power And When The Core Stops
    Rewired Board
    ${since}=    Evaluate    $board.now
    Cycle Power    off_s=3
    Should Be True    $board.pulses('healthy')[0].end == $since
    Evaluate    $board.start_warm()
    Outputs Should Be    healthy=on
    # The watchdog alone can end this: no tick comes any more.
    ${since}=    Evaluate    $board.now
    Execute Command    sysbus WriteDoubleWord 0xE000E010 0
    Wait    10
    Should Be True    $since < $board.pulses('healthy')[0].end < $since + 10

It Sounds With Another Board, And Does Not Hold The Wire For It
    Rewired Board
    Sound Interconnect    fire
    Wait For    remote    fire    within=4
    Buzzer Should Sound Temporal 3
    Sound Interconnect    co
    Wait    10
    Should Stay    remote    co    4
    Sound Interconnect    none
    Wait    10
    Should Stay Quiet And Green    10
    # At a start it tries the wire once.
    Should Not Have Been On    interconnect    since=1

A Board With Little Fitted Still Sounds
    Just Calibrated Board    mq7.heater=fixed    pins.mq7=none    pins.green=none
    ...    pins.yellow=none    pins.button=none
    Should Stay    alarm    none    10
    Should Stay    co    -    4
    Leds Should Be
    Start A Smoke Alarm
    Buzzer Should Sound Temporal 3


*** Keywords ***
Rewired Board
    Just Calibrated Board    pins.dht11=PA4    pins.mq2=PB13    pins.mq7=PB0    pins.mq7_heater=PB3
    ...    pins.green=PB5    pins.button=PA0    pins.serial_tx=PB10    pins.serial_rx=PB11
    ...    pins.fire_relay=PB12    pins.co_relay=PB14    pins.healthy=PB15    pins.interconnect=PC13
    ...    outputs.active_low=${ACTIVE LOW}

Levels Of Port B Should Be
    [Documentation]    Read from IDR, so that the panel's own idea of "on" is not relied on.
    [Arguments]    &{levels}
    ${port}=    Execute Command    sysbus ReadDoubleWord 0x40020410
    FOR    ${pin}    ${level}    IN    &{levels}
        Should Be Equal As Integers    ${{int($port, 0) >> int($pin) & 1}}    ${level}    PB${pin}
    END

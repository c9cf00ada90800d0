*** Settings ***
Documentation    Power-on, resets, calibration and the watchdog.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Cold Sensors Are Masked And Shown As Warm-Up
    Calibrated Board
    Cycle Power
    ${since}=    Evaluate    $board.now
    Should Pulse    yellow    0.5    0.5
    Should Stay    state    warmup    170
    Should Not Have Been On    green    ${since}
    Wait For    state    ready    within=5
    Should Stay Quiet And Green    320

Heat Is Live During The Warm-Up
    New Board
    Wait    20
    Ramp Air    temperature_c    22    60    40
    Wait For    alarm    fire    within=20
    Buzzer Should Sound Temporal 3

Smoke At Power-On Sounds Against The Stored Calibration
    Calibrated Board
    Set Air    smoke_pct_m=5
    Cycle Power
    Wait For    alarm    fire    within=200

An Uncalibrated Board Shows A Fault And Still Sounds On Smoke
    New Board
    Wait For    faults    uncalibrated    within=182
    Should Pulse    buzzer    0.1    39.9
    Start A Smoldering Alarm
    Should Not Have Been On    green

A Reset Keeps The Alarm And Skips The Warm-Up
    Calibrated Board
    Start A Smoldering Alarm
    Press Reset
    Wait    0.3
    Should Be True    $board.pulses('buzzer')[-1].end is None
    Should Stay    alarm    fire    20
    Identity Should Have    reset    pin
    Identity Should Have    start    resumed

A Reflash Keeps The Calibration
    Calibrated Board
    ${clean}=    Evaluate    $board.identify()['clean']
    # Another image: one bit of a vector that is never taken.
    Execute Command    sysbus WriteDoubleWord 0x0800001C 1
    Press Reset
    Identity Should Have    start    warm
    Identity Should Have    clean    ${clean}
    Should Stay Quiet And Green    320

A Long Press Calibrates
    New Board
    Wait    190
    Press Button    3.5
    Wait For    state    calibrating    within=4
    Buzzer Should Be Silent For    140
    Wait For    alarm    none    within=20
    Cycle Power
    Wait    180
    Should Stay Quiet And Green    10

Smoke Is Never Learned As Clean Air
    Calibrated Board
    Set Air    smoke_pct_m=0.8
    Wait    60
    Calibration Should Be Refused    dirty
    Start A Smoldering Alarm
    Calibration Should Be Refused    alarm

Unsteady Air Is Refused
    Calibrated Board
    Evaluate    $board.request('calibrate', 'cal')
    Wait    30
    Execute Command    mq2 Factor 1.3
    Calibration Should Be Refused    unsteady

An Implausible Sensor Is Refused
    New Board
    Execute Command    mq2 Factor 0.04
    Wait    0.1
    Calibration Should Be Refused    implausible

A Power Cut At Any Write Leaves The Old Calibration Or The New One
    Calibrated Board
    Wait    4
    ${old}=    Evaluate    $board.identify()['clean']
    Execute Command    mq2 Factor 1.1
    # A record takes five writes.
    FOR    ${write}    IN RANGE    1    6
        Evaluate    $board.request('calibrate', 'cal')
        Wait For    state    calibrating    within=190
        Execute Command    eeprom CutPowerAtWrite ${write}
        Wait For    state    warmup    within=310
        Identity Should Have    clean    ${old}
    END
    Calibrate
    ${new}=    Evaluate    $board.identify()['clean']
    Should Not Be Equal    ${new}    ${old}
    Cycle Power
    Identity Should Have    clean    ${new}

The Watchdog Resets A Hung Loop While The Buzzer Goes On
    Calibrated Board
    Start A Smoldering Alarm
    ${since}=    Evaluate    $board.now
    # In free RAM: enable interrupts, then a branch to itself.
    Execute Command    sysbus WriteDoubleWord 0x20001800 0xE7FEB662
    Execute Command    cpu PC 0x20001800
    Wait    12
    Should Be True    len($board.pulses('buzzer', $since)) >= 8
    Identity Should Have    reset    watchdog
    Should Stay    alarm    fire    10
    Should Be True    $board.events()[-1]['reset'] == 'watchdog'

The Watchdog Resets When The Tick Stops
    Calibrated Board
    Execute Command    sysbus WriteDoubleWord 0xE000E010 0
    Wait    10
    Identity Should Have    reset    watchdog

A Hard Fault Resets
    Calibrated Board
    # Enable interrupts, then an undefined instruction.
    Execute Command    sysbus WriteDoubleWord 0x20001800 0xDE00B662
    Execute Command    cpu PC 0x20001800
    Wait    3
    Identity Should Have    reset    hard-fault
    Should Stay Quiet And Green    10

The Log Outlives The Power
    Calibrated Board
    Start A Smoldering Alarm
    Set Air    smoke_pct_m=0
    Cycle Power
    Wait    4
    ${log}=    Evaluate    [(event['reset'], event['alarm']) for event in $board.events()]
    Should Be True    $log[-2:] == [('-', 'fire'), ('power', 'none')]

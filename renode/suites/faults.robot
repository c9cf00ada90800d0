*** Settings ***
Documentation    Sensor faults, injected in the Renode models.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Each Fault Is Named In Time And Recovers By Itself
    [Template]    Fault Should Come And Go
    dht11-absent      30
    dht11-stuck       30
    dht11-zeros       30
    dht11-checksum    30
    mq2-open          30
    mq2-short         30
    mq7-open          300
    mq7-short         300
    adc               30
    [Teardown]    NONE

The Remaining Sensors Still Detect Fire
    [Template]    Fire Should Sound Despite
    dht11-absent
    mq2-open
    mq7-short
    adc
    [Teardown]    NONE

One Bad Frame Is No Fault
    Calibrated Board
    Execute Command    dht11 BadFrames 1
    Should Stay Quiet And Green    30
    Should Be True    [cycle.temperature_c for cycle in $board.history[-15:]].count(None) == 1

A DHT11 With A Fast Or A Slow Clock Is Read
    Calibrated Board
    FOR    ${stretch}    IN    0.86    1.2
        Execute Command    dht11 Stretch ${stretch}
        Should Stay    temp    22.0    10
    END

The Top Rail After A Rise Is Fire
    Calibrated Board
    FOR    ${volts}    IN    1.0    3.0
        Set Pin Volts    PA0    ${volts}
        Wait    2
    END
    Wait For    alarm    fire    within=24
    Should Stay    faults    none    60

A Small Healthy Signal Is Not Open
    Calibrated Board    mq7.load_ohms=1000
    Should Stay Quiet And Green    300
    Inject Fault    mq7-open
    Wait For    faults    mq7-open    within=300

A Fault Does Not Clear An Alarm But The Button Then Does
    Calibrated Board
    Start A Smoldering Alarm
    Inject Fault    mq2-open
    Should Stay    alarm    fire    600
    Buzzer Should Sound Temporal 3
    Press Button
    Wait For    alarm    fault    within=4

Corrupted Tables Are A Fault And The Backstops Hold
    Calibrated Board
    ${tables}=    Address Of    fb_model_tables
    ${byte}=    Execute Command    sysbus ReadByte ${tables}
    Execute Command    sysbus WriteByte ${tables} ${{int($byte, 0) ^ 1}}
    Press Reset
    Wait For    faults    tables    within=4
    Identity Should Have    tables    bad
    Leds Should Be    yellow
    Set Air    smoke_pct_m=12
    Wait For    alarm    fire    within=26
    [Teardown]    Remove Board


*** Keywords ***
Fault Should Come And Go
    [Arguments]    ${fault}    ${seconds}
    Calibrated Board
    Inject Fault    ${fault}
    Wait For    faults    ${fault}    within=${seconds}
    Should Stay    alarm    fault    10
    Leds Should Be    yellow
    Clear Faults
    Wait For    alarm    none    within=${seconds}
    Should Stay Quiet And Green    10
    Should Be True    $fault in [event['faults'] for event in $board.events()]
    [Teardown]    Finish Case

Fire Should Sound Despite
    [Arguments]    ${fault}
    Calibrated Board
    Inject Fault    ${fault}
    Wait For    alarm    fault    within=300
    Play    flaming
    Wait For    alarm    fire    within=500
    Buzzer Should Sound Temporal 3
    [Teardown]    Finish Case

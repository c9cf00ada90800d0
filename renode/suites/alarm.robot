*** Settings ***
Documentation    Fires through the sensor pins, and what the LEDs, the buzzer and the button do.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Clean Air Is Green And Silent
    Calibrated Board
    Should Stay Quiet And Green    320

A NIST Oil Fire Goes From Green To Yellow To Red
    [Tags]    nist
    Calibrated Board
    Play    SDC41_B
    Should Stay Quiet And Green    400
    Wait For    alarm    fire    within=480
    Leds Should Be    yellow
    Buzzer Should Sound Temporal 3
    Wait For    class    OF    within=600
    Wait For    led    red    within=2
    Should Be True    'red' in $board.leds()

A NIST Flaming Chair Sounds Before The Photoelectric Alarm Did
    [Tags]    nist
    Calibrated Board
    Play    SDC02_B
    Wait For    alarm    fire    within=130
    Wait For    led    red    within=60
    Buzzer Should Sound Temporal 3

A Simulated Fire Sounds On The Nucleo
    Calibrated Board    board=nucleo_l152re
    Play    flaming
    Wait For    led    red    within=400
    Buzzer Should Sound Temporal 3

Carbon Monoxide Sounds Temporal 4 Until Smoke Makes It Fire
    Calibrated Board
    Set Air    co_ppm=60
    Should Stay    alarm    none    150
    Wait For    alarm    co    within=320
    Leds Should Be    red
    Should Pulse Temporal 4    buzzer
    Should Pulse Temporal 4    red
    Set Air    smoke_pct_m=3
    Wait For    alarm    fire    within=60
    Buzzer Should Sound Temporal 3

Fire And CO Come Before A Fault
    Calibrated Board
    Inject Fault    dht11-absent
    Wait For    alarm    fault    within=30
    Should Pulse    buzzer    0.1    39.9
    Should Pulse    yellow    0.1    0.1    0.1    1.7
    Set Air    co_ppm=60
    Wait For    alarm    co    within=470
    Set Air    smoke_pct_m=5
    Wait For    alarm    fire    within=60
    Buzzer Should Sound Temporal 3

The Alarm Clears Only After The Air Has Stayed Clean
    Calibrated Board
    Start A Smoldering Alarm
    Set Air    smoke_pct_m=0
    Should Stay    alarm    fire    50
    Wait For    alarm    none    within=400
    Should Stay Quiet And Green    20

A Tap In Clean Air Is A Self Test
    Calibrated Board
    Press Button
    Wait For    state    test    within=4
    Wait    7
    FOR    ${led}    IN    yellow    red
        Should Be True    5.9 < $board.pulses($led)[-1].end - $board.pulses($led)[-1].start < 6.1
    END
    ${lengths}=    Evaluate    [round(end - start, 2) for start, end in $board.pulses('buzzer')]
    Should Be True    $lengths == [0.5] * 3 + [0.1] * 4
    Should Stay Quiet And Green    10

A Hush Ends By Itself
    Calibrated Board
    Start A Smoldering Alarm
    Wait    120
    Press Button
    Wait For    state    hushed    within=4
    Buzzer Should Be Silent For    400
    Leds Should Be    yellow
    Wait For    buzzer    t3    within=190
    Buzzer Should Sound Temporal 3

A Hush Gives Way To Growing Smoke
    Calibrated Board
    Start A Smoldering Alarm
    Wait    120
    Press Button
    Wait For    state    hushed    within=4
    Set Air    smoke_pct_m=6.5
    Wait For    buzzer    t3    within=20

A Hush Gives Way To Flame
    Calibrated Board
    Start A Smoldering Alarm
    Wait    120
    Press Button
    Wait For    state    hushed    within=4
    Ramp Air    temperature_c    22    45    40
    Leds Should Be    red
    Buzzer Should Sound Temporal 3

A Hush Does Not Silence Dense Smoke
    Calibrated Board
    Set Air    smoke_pct_m=12
    Wait    26
    Press Button
    Should Stay    buzzer    t3    30

Heat Sounds Whatever The DHT11 Does Above Its Range
    [Template]    Heat Should Sound With A Part That
    Clamps
    Counts
    Dies
    [Teardown]    NONE


*** Keywords ***
Heat Should Sound With A Part That
    [Arguments]    ${behaviour}
    Calibrated Board
    Execute Command    dht11 AboveRange "${behaviour}"
    Ramp Air    temperature_c    22    90    60
    IF    $behaviour != 'Dies'    Press Button
    Should Stay    buzzer    t3    300
    [Teardown]    Finish Case

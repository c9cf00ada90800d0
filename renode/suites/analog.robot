*** Settings ***
Documentation    The analog side: literal voltages, the heater cycle, and what must sound nothing.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Half The Clean Resistance Is The Smoke Of The Setting
    [Documentation]    With 10k in parallel with 25k, and 0.6 of 5 V: 50k gives 0.375 V, 25k 0.667 V.
    New Board
    Set Pin Volts    PA0    0.375
    Wait    0.1
    Calibrate
    Set Pin Volts    PA0    0.6667
    Wait    4
    Should Be True    abs($board.status.smoke_pct_m - 5.1) < 0.1
    Execute Command    supply AnalogVolts 3.0
    Wait    4
    Should Be True    abs($board.status.smoke_pct_m - 5.1) < 0.1

The MQ-7 At Its Datasheet Ratio Reads 100 ppm
    [Documentation]    Clean air is 27.5 R0, and R0 is 99 ppm: 275k gives 0.076 V, 10k 1.25 V.
    New Board
    Set Pin Volts    PA1    0.07595
    Wait    0.1
    Calibrate
    Set Pin Volts    PA1    1.25
    Wait    152
    Should Be True    abs($board.status.co_ppm - 98.4) < 2

The Heater And The Burst Keep Their Times
    Calibrated Board
    Wait    300
    Model Should Read    mq7 HighSeconds    60
    Model Should Read    mq7 LowSeconds    90
    Model Should Read    adc FastestHz    166666.67

Noise, Wander And The Heater's Spike Sound Nothing
    New Board    mq2.load_ohms=5000
    Execute Command    adc NoiseCounts 36
    Wait    0.1
    Calibrate
    Execute Command    mq2 Factor 0.92
    Execute Command    mq7 Factor 0.92
    Should Stay Quiet And Green    460

A Step In Humidity Sounds Nothing
    New Board
    Set Air    humidity_pct=30
    Wait    0.1
    Calibrate
    Set Air    humidity_pct=85
    Should Stay Quiet And Green    320
    Should Be True    abs($board.status.smoke_pct_m) < 0.1

Five Percent On The Sensor Supply Sounds Nothing
    Calibrated Board
    FOR    ${volts}    IN    5.25    4.75    5.25
        Execute Command    supply SensorVolts ${volts}
        Should Stay Quiet And Green    160
    END

Without A Heater Switch It Runs On Smoke And Heat
    Calibrated Board    mq7.heater=fixed
    Set Air    co_ppm=300
    Should Stay Quiet And Green    460
    Should Stay    co    -    4
    Start A Smoldering Alarm

Moved Pins Change The Firmware And The Board Together
    Calibrated Board    pins.dht11=PA4    pins.mq2=PB13    pins.mq7=PB0    pins.mq7_heater=PB3
    ...    pins.green=PC13    pins.button=PA0    pins.serial_tx=PB10    pins.serial_rx=PB11
    Should Stay Quiet And Green    10
    Set Air    co_ppm=80
    Wait    152
    Should Be True    abs($board.status.co_ppm - 80) < 2
    Start A Smoldering Alarm


*** Keywords ***
Model Should Read
    [Arguments]    ${property}    ${expected}
    ${found}=    Execute Command    ${property}
    Should Be Equal As Numbers    ${found}    ${expected}    precision=1

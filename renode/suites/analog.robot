*** Settings ***
Documentation    The analog side: literal voltages, the heater cycle, and what must sound nothing.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Literal Voltages Read As The Datasheets Say
    [Documentation]    The load is 10k in parallel with 25k, and the pin gets 0.6 of 5 V.
    ...    MQ-2: 50k gives 0.375 V, and half of that, 25k, 0.667 V.
    ...    MQ-7: 275k gives 0.076 V, and 1/27.5 of that, which is 100 ppm, 1.25 V.
    New Board
    Set Pin Volts    PA0    0.375
    Evaluate    $board.start_warm()
    Send Command    calibrate    cal
    FOR    ${_}    IN RANGE    2
        Heater Cycle That Ends At    0.07595
    END
    Wait For    faults    none    within=6
    Heater Cycle That Ends At    1.25
    Should Be True    abs($board.status.co_ppm - 100) < 3
    Set Pin Volts    PA0    0.6667
    FOR    ${supply}    IN    3.3    3.0
        Execute Command    supply AnalogVolts ${supply}
        Wait    4
        Should Be True    abs($board.status.smoke_pct_m - 5.1) < 0.1
    END

The Heater And The Burst Keep Their Times
    Calibrated Board
    Wait    62
    Model Should Read    mq7 HighSeconds    60
    Model Should Read    mq7 LowSeconds    90
    Model Should Read    adc FastestHz    166666.67

Noise And Five Percent On The Sensor Supply Sound Nothing
    Just Calibrated Board
    Execute Command    adc NoiseCounts 36
    FOR    ${volts}    IN    5.25    4.75    5.25
        Execute Command    supply SensorVolts ${volts}
        Should Stay Quiet And Green    150
    END

A Small Healthy Signal Is Not Open
    Calibrated Board    mq7.load_ohms=1000
    Should Stay Quiet And Green    10
    Inject Fault    mq7-open
    Wait For    faults    mq7-open    within=160


*** Keywords ***
Heater Cycle That Ends At
    [Documentation]    A pin that stood still would be the fault of a heater that does not switch.
    [Arguments]    ${volts}
    Set Pin Volts    PA1    0.6
    Wait    80
    Set Pin Volts    PA1    ${volts}
    Wait    70

Model Should Read
    [Arguments]    ${property}    ${expected}
    ${found}=    Execute Command    ${property}
    Should Be Equal As Numbers    ${found}    ${expected}    precision=1

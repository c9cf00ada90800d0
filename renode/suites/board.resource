*** Settings ***
Library    SuiteKeywords.py


*** Keywords ***
Buzzer Should Sound Temporal 3
    Should Pulse    buzzer    0.5    0.5    0.5    0.5    0.5    1.5

Should Pulse Temporal 4
    [Arguments]    ${output}
    Should Pulse    ${output}    0.1    0.1    0.1    0.1    0.1    0.1    0.1    5.0

Start A Smoldering Alarm
    Ramp Air    smoke_pct_m    0    4    240
    Wait For    alarm    fire    within=30

Identity Should Have
    [Arguments]    ${key}    ${value}
    Should Be Equal    ${{$board.identify()[$key]}}    ${value}

Finish Case
    [Documentation]    Holds the whole run against the reference and the models' rules.
    Check Board

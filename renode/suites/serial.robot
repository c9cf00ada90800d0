*** Settings ***
Documentation    The serial line and the passing of time never disturb the alarm.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
A Flood Of Noise Delays No Sample And Silences Nothing
    Calibrated Board
    Set Air    smoke_pct_m=5
    Wait    4
    # Two whole cycles of bytes with no pause between them.
    Execute Command    usart SendNoise 50000
    Wait For    alarm    fire    within=16
    Buzzer Should Sound Temporal 3
    Identity Should Have    reset    pin

An Over-Long Line Is Refused
    Calibrated Board
    ${reply}=    Evaluate    $board.request('x' * 2000, 'error')
    Should Be Equal    ${reply.fields}[reason]    length
    Identity Should Have    tables    ok

An Injected Fire Does Not Reach The Live Alarm
    Calibrated Board
    ${since}=    Evaluate    $board.now
    Should Be True    ('OF', 'fire') in $board.classify('flaming')
    Should Not Have Been On    buzzer    ${since}
    Should Stay Quiet And Green    10

Injected Clean Air Does Not End A Live Alarm
    Calibrated Board
    Start A Smoldering Alarm
    ${since}=    Evaluate    len($board.history)
    Should Be True    set($board.classify('dust')[-5:]) == {('NF', 'none')}
    Should Be True    {cycle.alarm for cycle in $board.history[$since - 1:]} == {'fire'}

The Line Counter Wraps
    Calibrated Board
    Start A Smoldering Alarm
    ${sequence}=    Address Of    sequence
    Execute Command    sysbus WriteWord ${sequence} 0xFFFD
    Should Stay    alarm    fire    20
    Should Be True    0 in [line.sequence for line in $board.messages[-10:]]
    Buzzer Should Sound Temporal 3

*** Settings ***
Documentation    Simulated odours, as voltages on further ADC pins.
Resource         board.resource
Test Teardown    Finish Case


*** Test Cases ***
Odours Are Named Through The Pins And Leave The Alarm Alone
    Use A Simulated Material Model
    Just Calibrated Board
    ...    material.channels.s1=PA4    material.channels.s2=PB0    material.channels.s3=PB12
    FOR    ${odour}    IN    odour_2    ambient    odour_1
        Put Odour On The Pins    ${odour}
        Should Stay    material    ${odour}    10
        Should Stay Quiet And Green    4
    END
    Start A Smoke Alarm
    Buzzer Should Sound Temporal 3
    Should Stay    material    odour_1    4

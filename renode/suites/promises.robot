*** Settings ***
Documentation    The short rows of the table of promises, on the real image and through its pins.
Library          PromiseKeywords.py


*** Test Cases ***
The Short Promises Are Kept
    [Tags]    robot:continue-on-failure
    ${promises}=    Short Promises
    FOR    ${says}    IN    @{promises}
        Promise Should Be Kept    ${says}
    END

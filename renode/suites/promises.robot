*** Settings ***
Documentation    The short rows of the table of promises, on the real image and through its pins.
Library          PromiseKeywords.py
Variables        PromiseKeywords.py


*** Test Cases ***
The Short Promises Are Kept
    [Template]    Promise Should Be Kept
    FOR    ${says}    IN    @{SHORT_PROMISES}
        ${says}
    END

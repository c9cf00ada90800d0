"""A smart fire alarm for the STM32L151: trainer, firmware generator and test rig."""

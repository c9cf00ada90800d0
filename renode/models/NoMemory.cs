namespace Antmicro.Renode.Peripherals.Firebayes
{
    // Addresses with nothing behind them. Renode would only log an access; the part faults.
    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public sealed class NoMemory : IDoubleWordPeripheral
    {
        public NoMemory(IMachine machine, NVIC nvic)
        {
            this.machine = machine;
            this.nvic = nvic;
        }

        public uint ReadDoubleWord(long offset)
        {
            // A debugger may look anywhere.
            if(machine.SystemBus.TryGetCurrentCPU(out var cpu) && cpu.OnPossessedThread)
            {
                nvic.SetPendingIRQ(HardFault);
            }
            return 0;
        }

        public void WriteDoubleWord(long offset, uint value) => ReadDoubleWord(offset);

        public void Reset()
        {
        }

        private readonly IMachine machine;
        private readonly NVIC nvic;
        private const int HardFault = 3;
    }
}

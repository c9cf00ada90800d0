namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The independent watchdog. Unlike Renode's own, it leaves its flag in RCC.
    public sealed class Watchdog : IDoubleWordPeripheral, IKnownSize
    {
        public Watchdog(IMachine machine, Rcc rcc)
        {
            countdown = new Countdown(machine, this, () =>
            {
                rcc.NextResetFlags = Rcc.WatchdogFlag;
                machine.RequestReset();
            });
            Reset();
        }

        public uint ReadDoubleWord(long offset) => offset == PR ? prescaler : offset == RLR ? reload : 0;

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == KR)
            {
                unlocked = value == 0x5555;
                if(value == 0xCCCC || (value == 0xAAAA && countdown.Running))
                {
                    countdown.Start((reload + 1) * (4 << (int)Math.Min(prescaler, 6)) / ClockHz);
                }
            }
            prescaler = offset == PR && unlocked ? value & 7 : prescaler;
            reload = offset == RLR && unlocked ? value & 0xFFF : reload;
        }

        public void Reset()
        {
            countdown.Stop();
            unlocked = false;
            prescaler = 0;
            reload = 0xFFF;
        }

        // The fastest that a part's LSI may run.
        public double ClockHz { get; set; } = 56000;
        public long Size => 0x400;

        private bool unlocked;
        private uint prescaler, reload;
        private readonly Countdown countdown;
        private const int KR = 0x00, PR = 0x04, RLR = 0x08;
    }
}

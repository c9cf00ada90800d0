namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The reset and clock controller. It also gathers what the other models find wrong.
    public sealed class Rcc : IDoubleWordPeripheral, IKnownSize
    {
        public Rcc(NVIC nvic)
        {
            this.nvic = nvic;
            NextResetFlags = PowerOnFlag;
            Reset();
        }

        public uint ReadDoubleWord(long offset)
        {
            var value = words[offset / 4];
            switch(offset)
            {
            case CR:
                return value | (HsiOn ? 1u << 1 : 0) | (PllReady ? 1u << 25 : 0);
            case CFGR:
                return (value & ~0xCu) | (onPll ? 0xCu : 0);
            case CSR:
                return resetFlags;
            default:
                return value;
            }
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == CFGR && PllReady && ((value ^ words[CFGR / 4]) & 0xFD0000) != 0)
            {
                Complain(this, "the PLL was changed while it ran");
                return;
            }
            words[offset / 4] = offset == CR ? value & ~(1u << 1 | 1u << 25) : value;
            if(offset == CSR && (value & 1u << 24) != 0)
            {
                resetFlags = 0;
            }
            if(offset == CFGR && (value & 3) == 3 && PllReady && !onPll)
            {
                SwitchToPll();
            }
        }

        public void Reset()
        {
            Array.Clear(words, 0, words.Length);
            words[CR / 4] = 0x300;
            words[AHBENR / 4] = 1u << 15;
            onPll = false;
            Hz = MsiHz;
            resetFlags = (NextResetFlags == PowerOnFlag ? 0 : resetFlags) | NextResetFlags | PinFlag;
            // Whatever else resets the part says so first.
            NextResetFlags = SoftwareFlag;
        }

        public bool IsEnabled(int register, int bit) => (words[register / 4] >> bit & 1) != 0;

        public void Complain(IPeripheral source, string what)
        {
            if(complaints.Add($"{source.GetType().Name}: {what}"))
            {
                source.Log(LogLevel.Warning, what);
            }
        }

        // What silicon would not have put up with, since the emulation began.
        public string Complaints => string.Join("; ", complaints);

        public long Size => 0x400;
        public double Hz { get; private set; }
        public bool HsiOn => IsEnabled(CR, 0);
        public uint NextResetFlags { get; set; }
        public bool VoltageRangeOne { get; set; }
        public bool FlashWaits { get; set; }

        public const int AHBENR = 0x1C, APB2ENR = 0x20, APB1ENR = 0x24;
        public const uint PinFlag = 1u << 26, PowerOnFlag = 1u << 27, SoftwareFlag = 1u << 28, WatchdogFlag = 1u << 29;

        private void SwitchToPll()
        {
            var configuration = words[CFGR / 4];
            var hz = HsiHz * Multipliers[configuration >> 18 & 15] / ((configuration >> 22 & 3) + 1);
            if(hz > 32e6 || (hz > 16e6 && !(VoltageRangeOne && FlashWaits)))
            {
                Complain(this, "the clock is too fast for the voltage range or the flash's wait states");
                return;
            }
            onPll = true;
            Hz = hz;
            nvic.Frequency = (ulong)hz;
        }

        // This board has no crystal, so the PLL locks only on HSI.
        private bool PllReady => IsEnabled(CR, 24) && HsiOn && !IsEnabled(CFGR, 16);

        private bool onPll;
        private uint resetFlags;
        private readonly uint[] words = new uint[0x100];
        private readonly HashSet<string> complaints = new HashSet<string>();
        private readonly NVIC nvic;

        private const int CR = 0x00, CFGR = 0x08, CSR = 0x34;
        private const double MsiHz = 2097000, HsiHz = 16e6;
        private static readonly int[] Multipliers = { 3, 4, 6, 8, 12, 16, 24, 32, 48 };
    }

    // The power controller: only its voltage range matters here.
    public sealed class Pwr : Block
    {
        public Pwr(IMachine machine, Rcc rcc) : base(machine, rcc, Rcc.APB1ENR, 28) => Reset();

        public override void Reset()
        {
            base.Reset();
            this[CR] = 2 << 11;
            Written(CR, 0);
        }

        protected override void Written(long offset, uint before) => rcc.VoltageRangeOne = Field(CR, 11, 2) == 1;

        private const int CR = 0x00;
    }
}

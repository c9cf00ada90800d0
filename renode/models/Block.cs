namespace Antmicro.Renode.Peripherals.Firebayes
{
    // A block of 32-bit registers that, as on silicon, does nothing until RCC gives it a clock.
    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public abstract class Block : IDoubleWordPeripheral, IKnownSize
    {
        protected Block(IMachine machine, Rcc rcc, int enableRegister, int enableBit)
        {
            this.machine = machine;
            this.rcc = rcc;
            this.enableRegister = enableRegister;
            this.enableBit = enableBit;
            rcc.BlocksReset += (register, bits) =>
            {
                if(register == enableRegister && (bits >> enableBit & 1) != 0)
                {
                    Reset();
                }
            };
        }

        public uint ReadDoubleWord(long offset) => Clocked() ? Read(offset) : 0;

        public void WriteDoubleWord(long offset, uint value)
        {
            if(Clocked())
            {
                var before = this[offset];
                this[offset] = value;
                Written(offset, before);
            }
        }

        public virtual void Reset() => Array.Clear(words, 0, words.Length);

        public long Size => 0x400;

        protected virtual uint Read(long offset) => this[offset];

        protected virtual void Written(long offset, uint before)
        {
        }

        protected uint this[long offset]
        {
            get => words[offset / 4];
            set => words[offset / 4] = value;
        }

        protected uint Field(long offset, int position, int width) => (this[offset] >> position) & ((1u << width) - 1);

        protected bool Bit(long offset, int position) => Field(offset, position, 1) != 0;

        protected void Complain(string what) => rcc.Complain(this, what);

        protected double BusHz => rcc.BusHz(enableRegister);

        protected double Now => Countdown.Now(machine);

        protected readonly IMachine machine;
        protected readonly Rcc rcc;

        private bool Clocked()
        {
            var clocked = rcc.IsEnabled(enableRegister, enableBit);
            if(!clocked)
            {
                Complain("used without its clock");
            }
            return clocked;
        }

        private readonly uint[] words = new uint[0x100];
        private readonly int enableRegister;
        private readonly int enableBit;
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The flash interface: its wait states, and the lock on the EEPROM.
    public sealed class FlashInterface : Block
    {
        public FlashInterface(IMachine machine, Rcc rcc) : base(machine, rcc, Rcc.AHBENR, 15) => Reset();

        public override void Reset()
        {
            base.Reset();
            this[PECR] = 7;
            rcc.FlashWaits = false;
        }

        public bool Unlocked => !Bit(PECR, 0);

        protected override void Written(long offset, uint before)
        {
            switch(offset)
            {
            case ACR:
                if((before & 4) == 0)
                {
                    // LATENCY and PRFTEN take only once ACC64 is set.
                    this[ACR] &= ~3u;
                }
                rcc.FlashWaits = Bit(ACR, 0);
                break;
            case PECR:
                this[PECR] = (before & 1) != 0 ? before : this[PECR];
                break;
            case PEKEYR:
                if(before == 0x89ABCDEF && this[PEKEYR] == 0x02030405)
                {
                    this[PECR] &= ~1u;
                }
                else if(this[PEKEYR] != 0x89ABCDEF || Unlocked)
                {
                    Complain("wrong unlock sequence");
                }
                break;
            case SR:
                this[SR] = 0;
                break;
            }
        }

        private const int ACR = 0x00, PECR = 0x04, PEKEYR = 0x0C, SR = 0x18;
    }

    // The data EEPROM. It keeps its words through every reset, and can lose power during a write.
    public sealed class Eeprom : IDoubleWordPeripheral, IKnownSize
    {
        public Eeprom(FlashInterface controller, Rcc rcc, Supply supply, int size)
        {
            this.controller = controller;
            this.rcc = rcc;
            this.supply = supply;
            words = new uint[size / 4];
        }

        public uint ReadDoubleWord(long offset) => words[offset / 4];

        public void WriteDoubleWord(long offset, uint value)
        {
            if(!controller.Unlocked)
            {
                rcc.Complain(this, "written while locked");
            }
            else if(CutPowerAtWrite > 0 && --CutPowerAtWrite == 0)
            {
                words[offset / 4] = value & 0x55555555;
                powerless = true;
                supply.CutPower();
            }
            else if(!powerless)
            {
                words[offset / 4] = value;
            }
        }

        public void Reset() => powerless = false;

        public void Erase() => Array.Clear(words, 0, words.Length);

        // The write, counted from 1, that the power fails in. Only some of its bits arrive.
        public int CutPowerAtWrite { get; set; }
        public long Size => words.Length * 4;

        private bool powerless;
        private readonly uint[] words;
        private readonly FlashInterface controller;
        private readonly Rcc rcc;
        private readonly Supply supply;
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // A USART on which each byte takes its time, and one that is not read in time is lost.
    // Renode's own is always ready and never overruns.
    public sealed class Usart : Block, IUART
    {
        public Usart(IMachine machine, Rcc rcc, Pins pins, int number, int txPin, int rxPin, int baud)
            : base(machine, rcc, number == 1 ? Rcc.APB2ENR : Rcc.APB1ENR, number == 1 ? 14 : 15 + number)
        {
            this.pins = pins;
            this.txPin = txPin;
            this.rxPin = rxPin;
            BaudRate = (uint)baud;
            byteTime = new Countdown(machine, this, MoveBytes);
        }

        public override void Reset()
        {
            base.Reset();
            sending = received = null;
            overrun = false;
            Update();
        }

        public void WriteChar(byte value)
        {
            lock(wire)
            {
                wire.Enqueue(value);
            }
            Update();
        }

        // Puts that many seeded random bytes on the wire, back to back.
        public void SendNoise(int count)
        {
            var bytes = new byte[count];
            new Random(count).NextBytes(bytes);
            Array.ForEach(bytes, WriteChar);
        }

        public long LinesSent { get; private set; }
        public uint BaudRate { get; }
        public Bits StopBits => Bits.One;
        public Parity ParityBit => Parity.None;
        public GPIO IRQ { get; } = new GPIO();

        public event Action<byte> CharReceived;

        protected override uint Read(long offset)
        {
            if(offset == SR)
            {
                return (overrun ? 1u << 3 : 0) | (received != null ? 1u << 5 : 0) | (sending == null ? 1u << 7 : 0);
            }
            if(offset != DR)
            {
                return this[offset];
            }
            var value = received ?? 0;
            received = null;
            overrun = false;
            Update();
            return value;
        }

        protected override void Written(long offset, uint before)
        {
            if(offset == DR)
            {
                if(sending != null)
                {
                    Complain("a byte was overwritten before it was sent");
                }
                sending = (byte)this[DR];
            }
            Update();
        }

        // One event serves both directions, because each costs host time.
        private void MoveBytes()
        {
            if(sending != null && Works(txPin, enableBit: 3))
            {
                LinesSent += sending == '\n' ? 1 : 0;
                CharReceived?.Invoke(sending.Value);
            }
            sending = null;
            lock(wire)
            {
                if(wire.TryDequeue(out var value) && Works(rxPin, enableBit: 2))
                {
                    overrun |= received != null;
                    received = received ?? value;
                }
            }
            Update();
        }

        private bool Works(int pin, int enableBit)
        {
            if(!Bit(CR1, 13) || !Bit(CR1, enableBit) || !pins.HasFunction(pin, 7))
            {
                return false;
            }
            var inTolerance = Math.Abs(rcc.Hz / this[BRR] / BaudRate - 1) < 0.02;
            if(!inTolerance)
            {
                Complain("the baud rate is wrong");
            }
            return inTolerance;
        }

        private void Update()
        {
            if((sending != null || wire.Count > 0) && !byteTime.Running)
            {
                byteTime.Start(10.0 / BaudRate);
            }
            IRQ.Set((Bit(CR1, 5) && (received != null || overrun)) || (Bit(CR1, 7) && sending == null));
        }

        private byte? sending, received;
        private bool overrun;
        private readonly Queue<byte> wire = new Queue<byte>();
        private readonly Countdown byteTime;
        private readonly Pins pins;
        private readonly int txPin, rxPin;
        private const int SR = 0x00, DR = 0x04, BRR = 0x08, CR1 = 0x0C;
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // A USART that sends by DMA. Each byte takes its time, and one that is not read in time is lost.
    // Renode's own is always ready and never overruns.
    public sealed class Usart : Block, IUART
    {
        public Usart(IMachine machine, Rcc rcc, Pins pins, Dma dma, int number, int txPin, int rxPin, int baud)
            : base(machine, rcc, number == 1 ? Rcc.APB2ENR : Rcc.APB1ENR, number == 1 ? 14 : 15 + number)
        {
            this.pins = pins;
            this.dma = dma;
            this.txPin = txPin;
            this.rxPin = rxPin;
            dmaChannel = new[] { 4, 7, 2 }[number - 1];
            dataRegister = new ulong[] { 0x40013804, 0x40004404, 0x40004804 }[number - 1];
            BaudRate = (uint)baud;
            receiving = new Countdown(machine, this, Receive);
            sending = new Countdown(machine, this, Send);
            dma.Changed += StartSending;
        }

        public override void Reset()
        {
            base.Reset();
            sending.Stop();
            received = null;
            overrun = false;
            IRQ.Unset();
        }

        public void WriteChar(byte value)
        {
            lock(wire)
            {
                wire.Enqueue(value);
                if(!receiving.Running)
                {
                    receiving.Start(ByteSeconds);
                }
            }
        }

        // Unlike bytes written to the pty, these arrive at a known virtual time.
        public void SendHex(string digits)
        {
            for(var index = 0; index < digits.Length; index += 2)
            {
                WriteChar(Convert.ToByte(digits.Substring(index, 2), 16));
            }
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
                return (overrun ? 1u << 3 : 0) | (received != null ? 1u << 5 : 0);
            }
            if(offset != DR)
            {
                return this[offset];
            }
            var value = received ?? 0;
            received = null;
            overrun = false;
            IRQ.Unset();
            return value;
        }

        protected override void Written(long offset, uint before)
        {
            if(offset == DR)
            {
                Complain("only sending by DMA is modelled");
            }
            StartSending();
        }

        private void StartSending()
        {
            if(BytesToSend == 0)
            {
                sending.Stop();
            }
            else if(!sending.Running)
            {
                sending.Start(BytesToSend * ByteSeconds);
            }
        }

        // Memory is read at the end, so a buffer that is reused too early shows as a damaged line.
        private void Send()
        {
            if(Works(txPin, enableBit: 3))
            {
                foreach(var value in machine.SystemBus.ReadBytes(dma.Memory(dmaChannel), BytesToSend))
                {
                    CharReceived?.Invoke(value);
                    LinesSent += value == '\n' ? 1 : 0;
                }
            }
            dma.Complete(dmaChannel);
        }

        private void Receive()
        {
            lock(wire)
            {
                var value = wire.Dequeue();
                if(Works(rxPin, enableBit: 2))
                {
                    overrun |= received != null;
                    received = received ?? value;
                    IRQ.Set(Bit(CR1, 5));
                }
                if(wire.Count > 0)
                {
                    receiving.Start(ByteSeconds);
                }
            }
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

        private int BytesToSend => Bit(CR3, 7) ? dma.Count(dmaChannel, dataRegister, Dma.BytesOut) : 0;
        private double ByteSeconds => 10.0 / BaudRate;

        private byte? received;
        private bool overrun;
        private readonly Queue<byte> wire = new Queue<byte>();
        private readonly Countdown receiving, sending;
        private readonly Pins pins;
        private readonly Dma dma;
        private readonly int txPin, rxPin, dmaChannel;
        private readonly ulong dataRegister;
        private const int SR = 0x00, DR = 0x04, BRR = 0x08, CR1 = 0x0C, CR3 = 0x14;
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The L1's ADC, as far as a scan that TIM6 triggers into DMA goes.
    public sealed class Adc : Block
    {
        public Adc(IMachine machine, Rcc rcc, Pins pins, Dma dma, CountingTimer trigger, Supply supply,
            MappedMemory systemMemory, int calibrationOffset) : base(machine, rcc, Rcc.APB2ENR, 9)
        {
            this.pins = pins;
            this.dma = dma;
            this.trigger = trigger;
            this.supply = supply;
            systemMemory.WriteWord(calibrationOffset, (ushort)Math.Round(VrefintVolts / 3.0 * FullScale));
            run = new Countdown(machine, this, Finish);
            trigger.Changed += Arm;
        }

        public override void Reset()
        {
            base.Reset();
            run.Stop();
        }

        public void Attach(int pin, Func<double> volts) => inputs[pin] = volts;

        // Holds a pin at a voltage, in place of whatever was attached.
        public void SetVolts(int pin, double volts) => Attach(pin, () => volts);

        public bool Stalled { get; set; }
        // One sigma, on every sample of a pin.
        public double NoiseCounts { get; set; }
        // The trigger rate of the fastest run so far.
        public double FastestHz { get; private set; }

        protected override uint Read(long offset) => offset == SR ? (Ready ? 1u << 6 : 0) : this[offset];

        protected override void Written(long offset, uint before)
        {
            if(offset == CR2)
            {
                onSince = (before & 1) == 0 && Bit(CR2, 0) ? Now : onSince;
                Arm();
            }
            else if(Bit(CR2, 0) && (offset == CR1 || (offset >= SMPR1 && offset <= SMPR3)))
            {
                Complain("the scan or a sample time was changed while the ADC was on");
            }
        }

        private void Arm()
        {
            var period = trigger.TriggerPeriod;
            var triggered = Bit(CR2, 0) && Bit(CR2, 8) && Field(CR2, 24, 4) == Tim6 && Field(CR2, 28, 2) != 0;
            if(period == 0 || !triggered || Stalled || Wanted == 0)
            {
                run.Stop();
                return;
            }
            var channels = Sequence();
            if(!Ready)
            {
                Complain(rcc.HsiOn ? "triggered before it was ready" : "it has no clock without HSI");
            }
            else if(channels.Sum(channel => SampleSeconds(channel) + 12 / HsiHz) > period)
            {
                Complain("a scan takes longer than the time between triggers");
            }
            else if(!run.Running)
            {
                FastestHz = Math.Max(FastestHz, 1 / period);
                run.Start(period * (Wanted / channels.Length + 1));
            }
        }

        private void Finish()
        {
            var counts = Sequence().Select(channel => Volts(channel) / supply.AnalogVolts * FullScale).ToArray();
            var noise = Sequence().Select(channel => channel == Vrefint ? 0 : NoiseCounts).ToArray();
            var samples = new ushort[Wanted];
            for(var index = 0; index < samples.Length; index++)
            {
                var input = index % counts.Length;
                var gaussian = Math.Sqrt(-2 * Math.Log(1 - random.NextDouble())) * Math.Cos(2 * Math.PI * random.NextDouble());
                samples[index] = (ushort)Math.Max(0, Math.Min(FullScale, Math.Round(counts[input] + noise[input] * gaussian)));
            }
            machine.SystemBus.WriteBytes(samples.SelectMany(BitConverter.GetBytes).ToArray(), dma.Memory(DmaChannel));
            dma.Complete(DmaChannel);
        }

        private double Volts(int channel)
        {
            if(channel == Vrefint)
            {
                var settled = Bit(CCR, 23) && SampleSeconds(channel) >= 4e-6;
                return settled ? VrefintVolts : Wrong("VREFINT is off, or sampled for less than 4 us");
            }
            var pin = channel < 8 ? channel : channel < 10 ? channel + 8 : channel < 16 ? channel + 22 : channel + 10;
            if(!pins.IsAnalog(pin))
            {
                return Wrong($"the pin of channel {channel} is not in analog mode");
            }
            return inputs.TryGetValue(pin, out var volts) ? volts() : 0;
        }

        private double Wrong(string what)
        {
            Complain(what);
            return 0;
        }

        private int[] Sequence() => Enumerable.Range(0, Bit(CR1, 8) ? (int)Field(SQR1, 20, 5) + 1 : 1)
            .Select(rank => (int)Field(SQR5 - rank / 6 * 4, rank % 6 * 5, 5)).ToArray();

        private double SampleSeconds(int channel) => SampleCycles[Field(SMPR3 - channel / 10 * 4, channel % 10 * 3, 3)] / HsiHz;

        private int Wanted => dma.Count(DmaChannel, DataRegister, Dma.HalfWordsIn);

        private bool Ready => Bit(CR2, 0) && rcc.HsiOn && Now - onSince >= StartUpSeconds;

        private double onSince;
        private readonly Dictionary<int, Func<double>> inputs = new Dictionary<int, Func<double>>();
        private readonly Random random = new Random(1);
        private readonly Countdown run;
        private readonly Pins pins;
        private readonly Dma dma;
        private readonly CountingTimer trigger;
        private readonly Supply supply;

        // VREFINT is a little off its nominal 1.224 V, so firmware that skips the factory value is wrong.
        private const double VrefintVolts = 1.21, HsiHz = 16e6, FullScale = 4095, StartUpSeconds = 3.5e-6;
        private const int Vrefint = 17, Tim6 = 10, DmaChannel = 1;
        private const ulong DataRegister = 0x40012458;
        private const int SR = 0x00, CR1 = 0x04, CR2 = 0x08, SMPR1 = 0x0C, SMPR3 = 0x14, SQR1 = 0x30, SQR5 = 0x40, CCR = 0x304;
        private static readonly int[] SampleCycles = { 4, 9, 16, 24, 48, 96, 192, 384 };
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The bench supply, the reset button, and the pace of the emulation.
    public sealed class Supply : IPeripheral
    {
        public Supply(IMachine machine, Rcc rcc, MappedMemory ram)
        {
            this.machine = machine;
            this.rcc = rcc;
            this.ram = ram;
            pacer = new Countdown(machine, this, KeepPace);
            Scramble();
        }

        public void Reset()
        {
            if(powerLost)
            {
                powerLost = false;
                Scramble();
                OnSince = Countdown.Now(machine);
            }
        }

        // Both take effect as soon as the emulation runs.
        public void CutPower()
        {
            powerLost = true;
            rcc.NextResetFlags = Rcc.PowerOnFlag;
            machine.RequestReset();
        }

        public void PressReset()
        {
            rcc.NextResetFlags = Rcc.PinFlag;
            machine.RequestReset();
        }

        // Virtual seconds per real second; 0 is as fast as the host can.
        public double Speed
        {
            get => speed;
            set
            {
                speed = value;
                due = 0;
                hostClock.Restart();
                pacer.Start(PaceSeconds);
            }
        }

        public double SensorVolts { get; set; } = 5.0;
        public double AnalogVolts { get; set; } = 3.3;
        public double OnSince { get; private set; }
        public double Seconds => Countdown.Now(machine);

        private void KeepPace()
        {
            if(speed > 0)
            {
                // Time that the host lost is not caught up in a rush.
                due = Math.Max(due + PaceSeconds / speed, hostClock.Elapsed.TotalSeconds - 0.5);
                System.Threading.Thread.Sleep(TimeSpan.FromSeconds(Math.Max(0, due - hostClock.Elapsed.TotalSeconds)));
                pacer.Start(PaceSeconds);
            }
        }

        private void Scramble()
        {
            var bytes = new byte[ram.Size];
            random.NextBytes(bytes);
            ram.WriteBytes(0, bytes);
        }

        private bool powerLost;
        private double speed, due;
        private readonly System.Diagnostics.Stopwatch hostClock = new System.Diagnostics.Stopwatch();
        private readonly Random random = new Random(1);
        private readonly Countdown pacer;
        private readonly IMachine machine;
        private readonly Rcc rcc;
        private readonly MappedMemory ram;
        private const double PaceSeconds = 0.02;
    }
}

namespace Antmicro.Renode.Peripherals.Firebayes
{
    // Calls back once, after a span of virtual time.
    public sealed class Countdown
    {
        public Countdown(IMachine machine, IPeripheral owner, Action expired)
        {
            this.machine = machine;
            handler = () => { Running = false; expired(); };
            machine.ClockSource.AddClockEntry(new ClockEntry(1, NanosecondsPerSecond, handler, owner, "countdown",
                enabled: false, workMode: WorkMode.OneShot));
        }

        // Virtual seconds, exact also in the middle of the processor's time slice.
        public static double Now(IMachine machine)
        {
            if(machine.SystemBus.TryGetCurrentCPU(out var cpu))
            {
                cpu.SyncTime();
            }
            return machine.ClockSource.CurrentValue.Ticks / (double)TimeInterval.TicksPerSecond;
        }

        public void Start(double seconds)
        {
            var onProcessor = machine.SystemBus.TryGetCurrentCPU(out var cpu);
            if(onProcessor)
            {
                cpu.SyncTime();
            }
            var period = (ulong)Math.Max(1, Math.Round(seconds * NanosecondsPerSecond));
            Running = true;
            machine.ClockSource.ExchangeClockEntryWith(handler, entry => entry.With(period: period, value: 0, enabled: true));
            if(onProcessor)
            {
                (cpu as CPU.IControllableCPU)?.RequestReturn();
            }
        }

        public void Stop()
        {
            if(Running)
            {
                Running = false;
                machine.ClockSource.ExchangeClockEntryWith(handler, entry => entry.With(enabled: false));
            }
        }

        public bool Running { get; private set; }

        private readonly IMachine machine;
        private readonly Action handler;
        private const int NanosecondsPerSecond = 1000000000;
    }
}

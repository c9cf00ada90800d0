namespace Antmicro.Renode.Peripherals.Firebayes
{
    // An MQ sensor's load resistor and divider, as a voltage on an ADC pin. Its steady resistance
    // comes with the air, and the constants of its transients with the platform file.
    public abstract class Mq : IPeripheral
    {
        protected Mq(IMachine machine, Adc adc, Air air, Supply supply, int pin)
        {
            this.machine = machine;
            this.air = air;
            this.supply = supply;
            adc.Attach(pin, PinVolts);
        }

        public enum Faults { None, Open, Short, Floating, NoDivider }

        public void Reset()
        {
        }

        public Faults Fault { get; set; }
        // Multiplies the resistance.
        public double Factor { get; set; } = 1;
        // One sigma of the resistance from one reading to the next, as a share.
        public double Noise { get; set; }

        public double SupplyVolts { get; set; }
        public double LoadOhms { get; set; }
        public double DividerOhms { get; set; }
        public double Divider { get; set; }
        public double ColdExcess { get; set; }
        public double WarmUpSeconds { get; set; }
        public double SaggedFactor { get; set; }

        protected abstract double WarmOhms { get; }

        protected double Now => Countdown.Now(machine);

        protected readonly Air air;

        private double PinVolts()
        {
            var full = SupplyVolts * supply.SensorShare;
            switch(Fault)
            {
            case Faults.Open:
                return 0;
            case Faults.Short:
                return full * Divider;
            case Faults.Floating:
                return 1.2 + 0.3 * supply.Gaussian();
            case Faults.NoDivider:
                return full * LoadOhms / (LoadOhms + Ohms());
            default:
                var load = 1 / (1 / LoadOhms + 1 / DividerOhms);
                return full * Divider * load / (load + Ohms());
            }
        }

        private double Ohms() => WarmOhms * Factor * (supply.Sagging ? SaggedFactor : 1) * (1 + Noise * supply.Gaussian())
            / (1 + ColdExcess * Math.Exp(Math.Min(0, supply.SensorsOnSince - Now) / WarmUpSeconds));

        private readonly IMachine machine;
        private readonly Supply supply;
    }

    public sealed class Mq2 : Mq
    {
        public Mq2(IMachine machine, Adc adc, Air air, Supply supply, int pin) : base(machine, adc, air, supply, pin)
        {
        }

        protected override double WarmOhms => air.Mq2Ohms;
    }

    // It tells CO only late in a low phase. Without a heater timer it stays hot.
    public sealed class Mq7 : Mq
    {
        public Mq7(IMachine machine, Adc adc, Air air, Supply supply, Pins pins, int pin, CountingTimer heater = null,
            int heaterChannel = 0, int heaterPin = 0, int heaterFunction = 0, bool heaterActiveLow = false)
            : base(machine, adc, air, supply, pin)
        {
            if(heater != null)
            {
                heater.Changed += () =>
                {
                    var high = heater.Duty(heaterChannel);
                    var duty = heaterActiveLow != (Heater == Wirings.Inverted) ? 1 - high : high;
                    SetHeater(pins.HasFunction(heaterPin, heaterFunction) ? duty : 0);
                };
            }
        }

        public enum Wirings { Switched, Fixed, Inverted }

        public Wirings Heater { get; set; }
        public double Spike { get; set; }
        public double SpikeSeconds { get; set; }
        public double SettleSeconds { get; set; }

        // How long the heater's last phases at 5 and at 1.4 V RMS lasted.
        public double HighSeconds { get; private set; }
        public double LowSeconds { get; private set; }

        protected override double WarmOhms
        {
            get
            {
                if(Heater == Wirings.Fixed)
                {
                    return air.Mq7HotOhms;
                }
                var low = phase.Volts <= 1.5;
                var fading = Math.Exp((phase.Since - Now) / (low ? SettleSeconds : SpikeSeconds));
                return low ? 1 / ((1 - fading) / air.Mq7LowOhms + fading / air.Mq7HotOhms) : air.Mq7HotOhms / (1 + Spike * fading);
            }
        }

        private void SetHeater(double duty)
        {
            var volts = 5 * Math.Sqrt(duty);
            if(volts == phase.Volts)
            {
                return;
            }
            var lasted = Now - phase.Since;
            if(lasted > TooShortSeconds)
            {
                HighSeconds = phase.Volts == 5 ? lasted : HighSeconds;
                LowSeconds = Math.Abs(phase.Volts - 1.4) <= 0.1 ? lasted : LowSeconds;
                settled = phase;
            }
            phase = volts == settled.Volts ? settled : (volts, Now);
        }

        private (double Volts, double Since) phase = (5, double.NegativeInfinity), settled;
        // The heater does not cool in the moment that a reset takes.
        private const double TooShortSeconds = 0.2;
    }
}

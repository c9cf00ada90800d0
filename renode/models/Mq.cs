namespace Antmicro.Renode.Peripherals.Firebayes
{
    // An MQ sensor, its load resistor and its divider, as a voltage on an ADC pin.
    public abstract class Mq : IPeripheral
    {
        protected Mq(IMachine machine, Adc adc, Air air, Supply supply, int pin)
        {
            this.machine = machine;
            this.air = air;
            this.supply = supply;
            adc.Attach(pin, PinVolts);
        }

        public enum Faults { None, Open, Short }

        public void Reset()
        {
        }

        public Faults Fault { get; set; }
        public double CleanOhms { get; set; }
        // The resistance swings by this share over three hours.
        public double Wander { get; set; }
        // Unless negative, the voltage on the pin, whatever the air.
        public double Volts { get; set; } = -1;

        public double LoadOhms { get; set; }
        public double Divider { get; set; }
        public double SupplyShare { get; set; }
        public double Gain { get; set; }
        public double Exponent { get; set; }
        // Points of the datasheet's curves, as "x:factor x:factor".
        public string ByTemperature { get; set; }
        public string ByHumidity { get; set; }

        protected abstract double Gas { get; }

        protected virtual double HeaterFactor => 1;

        protected double Now => Countdown.Now(machine);

        protected readonly Air air;

        private double PinVolts()
        {
            var full = supply.SensorVolts * SupplyShare * Divider;
            if(Volts >= 0 || Fault != Faults.None)
            {
                return Volts >= 0 ? Volts : Fault == Faults.Short ? full : 0;
            }
            var ohms = CleanOhms * Math.Pow(1 + Math.Max(0, Gas) / Gain, -1 / Exponent)
                * Factor(ByTemperature, air.Temperature) * Factor(ByHumidity, air.Humidity)
                * HeaterFactor * (1 + Wander * Math.Sin(2 * Math.PI * Now / WanderSeconds))
                / (1 + ColdExcess * Math.Exp((supply.OnSince - Now) / WarmUpSeconds));
            return full * LoadOhms / (LoadOhms + ohms);
        }

        private static double Factor(string curve, double x)
        {
            var points = curve.Split(' ').Select(point => point.Split(':').Select(Air.Number).ToArray()).ToArray();
            var upper = Math.Min(Math.Max(1, points.Count(point => point[0] < x)), points.Length - 1);
            var (left, right) = (points[upper - 1], points[upper]);
            var share = Math.Max(0, Math.Min(1, (x - left[0]) / (right[0] - left[0])));
            return left[1] + (right[1] - left[1]) * share;
        }

        private readonly IMachine machine;
        private readonly Supply supply;
        // A cold sensor conducts five times as well, like thick smoke. These sizes are judgements.
        private const double ColdExcess = 4, WarmUpSeconds = 30, WanderSeconds = 3 * 3600;
    }

    public sealed class Mq2 : Mq
    {
        public Mq2(IMachine machine, Adc adc, Air air, Supply supply, int pin) : base(machine, adc, air, supply, pin)
        {
            CleanOhms = 50e3;
        }

        protected override double Gas => air.Smoke;
    }

    // It tells CO only late in a low phase that follows a high one. Without a heater timer it stays hot.
    public sealed class Mq7 : Mq
    {
        public Mq7(IMachine machine, Adc adc, Air air, Supply supply, Pins pins, int pin, CountingTimer heater = null,
            int heaterChannel = 0, int heaterPin = 0, int heaterFunction = 0) : base(machine, adc, air, supply, pin)
        {
            CleanOhms = 200e3;
            if(heater != null)
            {
                heater.Changed += () => SetHeater(pins.HasFunction(heaterPin, heaterFunction) ? heater.Duty(heaterChannel) : 0);
            }
        }

        // The RMS voltage on the heater, and how long its last whole phases lasted.
        public double HeaterVolts { get; private set; } = 5;
        public double HighSeconds { get; private set; }
        public double LowSeconds { get; private set; }

        protected override double Gas => IsLow ? air.Co * (1 - Math.Exp((since - Now) / SettleSeconds)) : 0;

        // Hot, it conducts three times as well, and at first far better still: the spike.
        protected override double HeaterFactor => 1 / (IsLow
            ? 1 + 2 * Math.Exp((since - Now) / SettleSeconds)
            : 3 + 40 * Math.Exp((since - Now) / SpikeSeconds));

        private void SetHeater(double duty)
        {
            var volts = 5 * Math.Sqrt(duty);
            if(volts != HeaterVolts)
            {
                HighSeconds = HeaterVolts == 5 ? Now - since : HighSeconds;
                LowSeconds = IsLow ? Now - since : LowSeconds;
                HeaterVolts = volts;
                since = Now;
            }
        }

        private bool IsLow => Math.Abs(HeaterVolts - 1.4) <= 0.1;

        private double since;
        private const double SettleSeconds = 12, SpikeSeconds = 5;
    }
}

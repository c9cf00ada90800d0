namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The air around the sensors: set by hand, or played from a file in virtual time.
    public sealed class Air : IPeripheral
    {
        public Air(IMachine machine) => this.machine = machine;

        public void Reset()
        {
        }

        // Each line is seconds from now, C, %RH, %/m and ppm, and holds until the next.
        public void Play(string path)
        {
            var now = Countdown.Now(machine);
            var rows = File.ReadLines(path).Select(line => line.Split(',').Select(Number).ToArray());
            script = new Queue<double[]>(rows.Select(row => row.Skip(1).Prepend(row[0] + now).ToArray()));
        }

        public static double Number(string text) => double.Parse(text, CultureInfo.InvariantCulture);

        public double Temperature { get => Current[1]; set => Hold(1, value); }
        public double Humidity { get => Current[2]; set => Hold(2, value); }
        public double Smoke { get => Current[3]; set => Hold(3, value); }
        public double Co { get => Current[4]; set => Hold(4, value); }

        private void Hold(int column, double value)
        {
            Current[column] = value;
            script.Clear();
        }

        private double[] Current
        {
            get
            {
                var now = Countdown.Now(machine);
                while(script.Count > 0 && script.Peek()[0] <= now)
                {
                    current = script.Dequeue();
                }
                return current;
            }
        }

        private double[] current = { 0, 22, 45, 0, 0 };
        private Queue<double[]> script = new Queue<double[]>();
        private readonly IMachine machine;
    }
}

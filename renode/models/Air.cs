namespace Antmicro.Renode.Peripherals.Firebayes
{
    // What the sensors are in, played from a file in virtual time. The rig works out the resistances.
    public sealed class Air : IPeripheral
    {
        public Air(IMachine machine) => this.machine = machine;

        public void Reset()
        {
        }

        // Rows of doubles: virtual seconds, then the properties below. Each holds until the next.
        public void Play(string path)
        {
            var bytes = File.ReadAllBytes(path);
            var values = new double[bytes.Length / sizeof(double)];
            Buffer.BlockCopy(bytes, 0, values, 0, bytes.Length);
            lock(this)
            {
                (script, row) = (values, 0);
            }
        }

        public double Temperature => Current(1);
        public double Humidity => Current(2);
        public double Mq2Ohms => Current(3);
        public double Mq7LowOhms => Current(4);
        public double Mq7HotOhms => Current(5);

        private double Current(int column)
        {
            var now = Countdown.Now(machine);
            lock(this)
            {
                while(row + Columns < script.Length && script[row + Columns] <= now)
                {
                    row += Columns;
                }
                return script[row + column];
            }
        }

        private double[] script;
        private int row;
        private readonly IMachine machine;
        private const int Columns = 6;
    }
}

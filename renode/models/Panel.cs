namespace Antmicro.Renode.Peripherals.Firebayes
{
    // The three LEDs, the buzzer and the button. It records every change with its virtual time.
    public sealed class Panel : IPeripheral
    {
        public Panel(IMachine machine, Pins pins, int green, int yellow, int red, int buzzer, int button)
        {
            this.machine = machine;
            this.pins = pins;
            this.button = button;
            outputs = new Dictionary<string, int> { ["green"] = green, ["yellow"] = yellow, ["red"] = red, ["buzzer"] = buzzer };
            pins.Changed += Record;
        }

        public void Reset()
        {
        }

        // The changes since the last call, as "output:seconds:0|1" with spaces between.
        public string TakeChanges()
        {
            lock(changes)
            {
                var text = string.Join(" ", changes);
                changes.Clear();
                return text;
            }
        }

        public bool Pressed
        {
            get => pressed;
            set
            {
                pressed = value;
                pins.SetOutside(button, value ? false : (bool?)null);
            }
        }

        private void Record()
        {
            foreach(var output in outputs)
            {
                var on = pins.Drive(output.Value) == true;
                if(on ? lit.Add(output.Key) : lit.Remove(output.Key))
                {
                    var change = FormattableString.Invariant($"{output.Key}:{Countdown.Now(machine):F6}:{(on ? 1 : 0)}");
                    lock(changes)
                    {
                        changes.Enqueue(change);
                        if(changes.Count > MostChanges)
                        {
                            changes.Dequeue();
                        }
                    }
                }
            }
        }

        private bool pressed;
        private readonly Queue<string> changes = new Queue<string>();
        private readonly HashSet<string> lit = new HashSet<string>();
        private readonly Dictionary<string, int> outputs;
        private readonly IMachine machine;
        private readonly Pins pins;
        private readonly int button;
        private const int MostChanges = 100000;
    }
}

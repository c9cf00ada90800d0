namespace Antmicro.Renode.Peripherals.Firebayes
{
    // Renode's servers for GDB and for Robot listen on every interface, and whoever connects can run
    // any command. These start the same servers behind a listener of our own, on 127.0.0.1 alone.
    // Renode has no public way to do that, so a release that renames a member fails here, unopened.
    public static class Loopback
    {
        // Returns the port, which is any free one for 0. The core runs on until a debugger attaches.
        public static int ServeGdb(this IMachine machine, int port)
        {
            var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            try
            {
                socket.Bind(new IPEndPoint(IPAddress.Loopback, port));
            }
            catch(SocketException error)
            {
                throw new RecoverableException(error.Message);
            }
            socket.Listen(1);
            var terminal = new SocketServerProvider(false);
            Member(terminal, "server").SetValue(terminal, socket);
            var cores = machine.SystemBus.GetCPUs().OfType<CPU.ICpuSupportingGdb>().ToList();
            var stub = Activator.CreateInstance(typeof(Renode.Utilities.GDB.GdbStub), Any, null, new object[] { machine, cores }, null);
            Member(stub, "terminal").SetValue(stub, terminal);
            Call(stub, "SetupTerminal", false, false);
            InBackground(() => Call(terminal, "ListenerThreadBody"));
            return ((IPEndPoint)socket.LocalEndPoint).Port;
        }

        // What `--robot-server-port` does. Renode's test runner looks for the port in that folder.
        public static void ServeRobot(this Emulation emulation, int port, string folder)
        {
            var engine = Activator.CreateInstance(Assembly.GetEntryAssembly().GetType("Antmicro.Renode.RobotFramework.RobotFrameworkEngine", true));
            var server = Member(engine, "server").GetValue(engine);
            var keywords = Member(server, "xmlRpcServer").GetValue(server);
            if(port == 0)
            {
                var probe = new TcpListener(IPAddress.Loopback, 0);
                probe.Start();
                port = ((IPEndPoint)probe.LocalEndpoint).Port;
                probe.Stop();
            }
            var listener = new HttpListener { Prefixes = { $"http://127.0.0.1:{port}/" } };
            listener.Start();
            InBackground(() =>
            {
                using(var context = ObjectCreator.Instance.OpenContext())
                {
                    context.RegisterSurrogate(engine.GetType(), engine);
                    while(true)
                    {
                        Call(keywords, "ProcessRequest", listener.GetContext());
                    }
                }
            });
            Directory.CreateDirectory(folder);
            File.WriteAllText(Path.Combine(folder, "robot_port"), port.ToString());
        }

        private static FieldInfo Member(object owner, string name) =>
            owner.GetType().GetField(name, Any) ?? throw new RecoverableException($"this Renode has no {name}");

        private static void Call(object owner, string name, params object[] arguments) =>
            owner.GetType().InvokeMember(name, Any | BindingFlags.InvokeMethod, null, owner, arguments);

        private static void InBackground(Action work) => new System.Threading.Thread(() => work()) { IsBackground = true }.Start();

        private const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    }
}

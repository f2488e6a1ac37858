// Hears a relay room's messages through the Unity package. See sdk_bench.cpp.
//
//   mono Listen.exe HOST:PORT MESSAGES
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using Ringside;

static class Listen
{
    const int ProcessCpuClock = 2;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, long[] time);

    // Process.TotalProcessorTime counts in hundredths of a second.
    static double CpuMicroseconds()
    {
        var time = new long[2];
        clock_gettime(ProcessCpuClock, time);
        return time[0] * 1e6 + time[1] / 1e3;
    }

    static void Main(string[] arguments)
    {
        int messages = int.Parse(arguments[1]);
        using (var client = new Client(arguments[0]))
        {
            client.LogInWithDevice("sdk-bench-device-" + Process.GetCurrentProcess().Id);
            client.Queue("relay");
            double before = 0;
            for (int heard = 0; heard < messages; Thread.Sleep(16))
            {
                while (client.Poll(out ClientEvent next))
                {
                    if (next is Error) throw new InvalidOperationException("the listener was refused");
                    if (next is RoomMessage && ++heard == messages / 2) before = CpuMicroseconds();
                }
            }
            Console.WriteLine(FormattableString.Invariant($"{{\"cpu_us\": {2 * (CpuMicroseconds() - before) / messages}}}"));
        }
    }
}

using System;
using System.Diagnostics;
using System.Linq;

namespace Ringside.Tests
{
    static class RoomTests
    {
        static bool IsAt(PlayerPosition seen, Cell cell) => seen.X == cell.X && seen.Y == cell.Y;

        public static void GameMessagesArriveWholeAndInOrder(string server)
        {
            byte[] buffer = { 1, 2, 0, 255, 5 };
            using (var player = Player.LogIn(server))
            {
                player.Client.Queue("relay");
                player.Await<Entered>();
                Check.That(player.Client.Send(7, new ArraySegment<byte>(buffer, 1, 3)));
                Check.That(player.Client.Send(8, new byte[0]));

                // The relay puts the sender first.
                byte[] sender = BitConverter.GetBytes(player.Id);
                RoomMessage first = player.Await<RoomMessage>(), second = player.Await<RoomMessage>();
                Check.That(first.Type == 7 && first.Payload.SequenceEqual(sender.Concat(buffer.Skip(1).Take(3))));
                Check.That(second.Type == 8 && second.Payload.SequenceEqual(sender));
                player.Client.Leave();
                player.Await<Settled>();
            }
        }

        public static void BothPlayersSeeTheSameWalkAndAreRanked(string server)
        {
            using (var match = new Match(server))
            {
                Player ann = match.Ann, bob = match.Bob;
                Check.That(!bob.Client.IsBlocked(bob.Await<ThingAppeared>(pickup => pickup.Kind == 1).Cell));
                Moved walk = match.Walk();
                for (long time = walk.ArrivesAtMs - 1000; time < walk.ArrivesAtMs - 100; time += 100)
                {
                    PlayerPosition own = ann.Sees(ann, time), seen = bob.Sees(ann, time);
                    Check.That(seen.IsPlaced && seen.IsWalking && seen.Seat == walk.Seat);
                    Check.That(seen.X == own.X && seen.Y == own.Y && !IsAt(seen, walk.Stop));
                }
                Check.That(IsAt(bob.Sees(ann, walk.ArrivesAtMs), walk.Stop));

                var route = new Cell[bob.Client.GetRoute(ann.Id, new Cell[0])];
                Check.That(bob.Client.GetRoute(ann.Id, route) >= 2 && route.Last().Equals(walk.Stop));
                Check.That(bob.Client.GetPositions(0, new PlayerPosition[1]) == 2);

                match.Settle();
                ann.Client.RequestLeaderboard(1, 5);
                Leaderboard board = ann.Await<Leaderboard>();
                Check.That(board.Top.Single().Rank == 1);
                Check.That(board.Around.Single(row => row.Player == ann.Id).Rating == 1000);
            }
        }

        public static void AFrameWithNoEventAllocatesNothing(string server)
        {
            using (var match = new Match(server))
            {
                match.Walk();
                Client client = match.Bob.Client;
                var positions = new PlayerPosition[Client.MaxPlayers];
                for (int quiet = 0; quiet < 1000;)
                {
                    long before = GC.GetAllocatedBytesForCurrentThread();
                    if (client.Poll(out ClientEvent next)) continue;
                    int count = client.GetPositions(client.RoomTimeMs, positions);
                    long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
                    // In the first frame the runtime compiles its calls.
                    Check.That(count == 2 && (quiet++ == 0 || allocated == 0));
                }
                match.Settle();
            }
        }

        public static void AMatchOutlivesItsGate(string server, int gate)
        {
            using (var match = new Match(server))
            {
                Process.GetProcessById(gate).Kill();
                match.AwaitResumes();
                Moved walk = match.Walk();
                Check.That(IsAt(match.Bob.Sees(match.Ann, walk.ArrivesAtMs), walk.Stop));
                match.Settle();
            }
        }

        public static void AMatchOutlivesHalfAMinuteOfSuspension(string server)
        {
            using (var match = new Match(server))
            {
                Moved walk = match.Walk();
                long before = match.Bob.Client.RoomTimeMs;
                int self = Process.GetCurrentProcess().Id;
                Process.Start("sh", $"-c \"kill -STOP {self}; sleep 30; kill -CONT {self}\"").WaitForExit();

                match.AwaitResumes();
                long now = match.Bob.Client.RoomTimeMs;
                Check.That(now - before > 29000 && IsAt(match.Bob.Sees(match.Ann, now), walk.Stop));
                match.Walk();
                match.Settle();
            }
        }
    }
}

using System;

namespace Ringside.Tests
{
    /// <summary>Two players in a private room of Big Challenge.</summary>
    sealed class Match : IDisposable
    {
        const int Fee = 5;

        readonly Entered entered;

        public Match(string server)
        {
            Ann = Player.LogIn(server);
            Bob = Player.LogIn(server, new ClientSettings { ManualEnter = true });
            Ann.Client.CreatePrivateRoom("pair");
            Bob.Client.JoinPrivateRoom(Ann.Await<Queued>().Code);
            entered = Ann.Await<Entered>();
            Check.That(entered.Game == "big_challenge" && !entered.Again);
            Check.That(Bob.Await<Matched>().Room == entered.Room);
            Bob.Client.Enter();
            Check.That(Bob.Await<Entered>().Seat != entered.Seat);
            Check.That(Bob.Await<Appeared>(seen => seen.Player == Ann.Id).Cell.Equals(entered.Cell));
            foreach (Player player in new[] { Ann, Bob }) player.Until(() => player.Client.MapWidth > 0, "map");
        }

        public Player Ann { get; }
        public Player Bob { get; }

        public void Dispose()
        {
            Ann.Dispose();
            Bob.Dispose();
        }

        /// <summary>Ann sets out across half of the map. Returns what Bob is told of it.</summary>
        public Moved Walk()
        {
            long now = Ann.Client.RoomTimeMs;
            PlayerPosition here = Ann.Sees(Ann, now);
            int width = Ann.Client.MapWidth;
            Check.That(Ann.Client.Move(new Cell(((int)here.X + width / 2) % width, (int)here.Y)));
            Moved own = Ann.Await<Moved>(walk => walk.Player == Ann.Id && walk.ArrivesAtMs > now + 1000);
            return Bob.Await<Moved>(walk => walk.Player == Ann.Id && walk.ArrivesAtMs == own.ArrivesAtMs);
        }

        public void AwaitResumes()
        {
            foreach (Player player in new[] { Ann, Bob })
            {
                Check.That(player.Await<Disconnected>().Reconnecting);
                Check.That(player.Await<Resumed>().Player == player.Id);
                Entered again = player.Await<Entered>();
                Check.That(again.Again && again.Room == entered.Room);
                Check.That((again.Seat == entered.Seat) == (player == Ann));
            }
        }

        public void Settle()
        {
            foreach (Player player in new[] { Ann, Bob })
            {
                player.Client.Leave();
                Settled settled = player.Await<Settled>();
                Check.That(settled.Room == entered.Room);
                Check.That(settled.Coins == player.Login.Coins - Fee + settled.Reward);
            }
        }
    }
}

namespace Ringside
{
    /// <summary>
    /// What Client.Poll returns. An event owns its data, so it may be kept. Coins is always the balance after
    /// the event, and times are on the room's clock.
    /// </summary>
    public abstract class ClientEvent { }

    /// <summary>One message of the game, once and in order.</summary>
    public sealed class RoomMessage : ClientEvent
    {
        public ushort Type { get; internal set; }
        public byte[] Payload { get; internal set; }
    }

    /// <summary>Answers RequestProfile and SetName.</summary>
    public sealed class Profile : ClientEvent
    {
        public ulong Player { get; internal set; }
        public string Name { get; internal set; }
        public long Coins { get; internal set; }
        public int Rating { get; internal set; }
    }

    /// <summary>What LoggedIn and Resumed tell. OpenTicket is the one whose fee is held, or 0.</summary>
    public abstract class Login : ClientEvent
    {
        public ulong Player { get; internal set; }
        public string Name { get; internal set; }
        public long Coins { get; internal set; }
        public int Rating { get; internal set; }
        public uint OpenTicket { get; internal set; }
        public byte[] SessionToken { get; internal set; }
    }

    /// <summary>Keep SessionToken, a secret, in place of a password.</summary>
    public sealed class LoggedIn : Login { }

    /// <summary>Logged in again after a lost connection.</summary>
    public sealed class Resumed : Login { }

    /// <summary>Answers LinkPassword and LinkJwt.</summary>
    public sealed class Linked : ClientEvent { }

    /// <summary>Code is empty unless the room is private.</summary>
    public sealed class Queued : ClientEvent
    {
        public uint Ticket { get; internal set; }
        public long Coins { get; internal set; }
        public string Code { get; internal set; }
    }

    public sealed class Matched : ClientEvent
    {
        public uint Ticket { get; internal set; }
        public ulong Room { get; internal set; }
    }

    /// <summary>Again: this client had entered the seat before.</summary>
    public sealed class Entered : ClientEvent
    {
        public ulong Room { get; internal set; }
        public string Game { get; internal set; }
        public int Seat { get; internal set; }
        public int Team { get; internal set; }
        public long RoomTimeMs { get; internal set; }
        public Cell Cell { get; internal set; }
        public bool Again { get; internal set; }
    }

    /// <summary>The server dropped room messages. The game's snapshot follows.</summary>
    public sealed class Gap : ClientEvent { }

    public sealed class Settled : ClientEvent
    {
        public uint Ticket { get; internal set; }
        public ulong Room { get; internal set; }
        public long Reward { get; internal set; }
        public long Coins { get; internal set; }
        public int Rating { get; internal set; }
    }

    public sealed class Refunded : ClientEvent
    {
        public uint Ticket { get; internal set; }
        public long Coins { get; internal set; }
        public string Reason { get; internal set; }
    }

    /// <summary>With an empty Code, the player is in no party. The leader is the first member.</summary>
    public sealed class Party : ClientEvent
    {
        public string Code { get; internal set; }
        public ulong[] Members { get; internal set; }
    }

    /// <summary>Another member has queued. The party is matched once all have queued for the same.</summary>
    public sealed class PartyQueued : ClientEvent
    {
        public ulong Player { get; internal set; }
        public string Mode { get; internal set; }
        public string Code { get; internal set; }
    }

    /// <summary>Around is empty until the player has been settled once.</summary>
    public sealed class Leaderboard : ClientEvent
    {
        public Standing[] Top { get; internal set; }
        public Standing[] Around { get; internal set; }
    }

    /// <summary>Answers Call.</summary>
    public sealed class Answer : ClientEvent
    {
        public uint Request { get; internal set; }
        public string Game { get; internal set; }
        public ushort Type { get; internal set; }
        public byte[] Payload { get; internal set; }
        public long Coins { get; internal set; }
    }

    /// <summary>From the operator.</summary>
    public sealed class Announcement : ClientEvent
    {
        public string Text { get; internal set; }
    }

    /// <summary>The login is over. Disconnected follows.</summary>
    public sealed class Kicked : ClientEvent
    {
        public string Reason { get; internal set; }
    }

    /// <summary>Request is 0 unless one failed. Fatal: the server closed the connection.</summary>
    public sealed class Error : ClientEvent
    {
        public uint Request { get; internal set; }
        public string Code { get; internal set; }
        public string Message { get; internal set; }
        public bool Fatal { get; internal set; }
        public long RetryAfterMs { get; internal set; }
    }

    /// <summary>Unless Reconnecting, the login and all unanswered requests are forgotten.</summary>
    public sealed class Disconnected : ClientEvent
    {
        public string Reason { get; internal set; }
        public bool Reconnecting { get; internal set; }
    }

    /// <summary>No connection has ever been made.</summary>
    public sealed class Unreachable : ClientEvent
    {
        public string Reason { get; internal set; }
    }

    /// <summary>Another player came into sight.</summary>
    public sealed class Appeared : ClientEvent
    {
        public ulong Player { get; internal set; }
        public int Seat { get; internal set; }
        public int Team { get; internal set; }
        public Cell Cell { get; internal set; }
    }

    /// <summary>A walk began or changed, this player's own too. Speed is in cells a second.</summary>
    public sealed class Moved : ClientEvent
    {
        public ulong Player { get; internal set; }
        public int Seat { get; internal set; }
        public int Team { get; internal set; }
        public int Speed { get; internal set; }
        public Cell Stop { get; internal set; }
        public long ArrivesAtMs { get; internal set; }
    }

    public sealed class Disappeared : ClientEvent
    {
        public ulong Player { get; internal set; }
        public int Seat { get; internal set; }
    }

    /// <summary>About something that the game has put on the map.</summary>
    public abstract class ThingEvent : ClientEvent
    {
        public uint Thing { get; internal set; }
        public int Kind { get; internal set; }
        public Cell Cell { get; internal set; }
    }

    public sealed class ThingAppeared : ThingEvent { }

    public sealed class ThingDisappeared : ThingEvent { }
}

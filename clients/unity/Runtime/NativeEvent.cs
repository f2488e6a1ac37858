using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ringside
{
    /// <summary>In the order of ringside_event_type.</summary>
    internal enum NativeEventType : uint
    {
        None, RoomMessage, LoggedIn, Resumed, Profile, Queued, Matched, Entered, Gap, Settled, Refunded,
        Party, PartyQueued, Leaderboard, Kicked, Error, Disconnected, Unreachable, Answer, Appeared, Moved,
        Disappeared, ThingAppeared, ThingDisappeared, Linked, Announcement
    }

    /// <summary>A ringside_event, whose pointers last until the next poll.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEvent
    {
        const int StandingSize = 16;

        readonly ulong player, room;
        readonly long coins, reward, timeMs;
        readonly NativeEventType type;
        readonly uint request, ticket;
        readonly int rating, messageType, seat, team, x, y, speed;
        readonly uint thing;
        readonly int kind, top, flag, dataSize, reserved;
        readonly IntPtr data, code, text;

        string Code => ReadText(code);
        string Text => ReadText(text);
        Cell Cell => new Cell(x, y);

        /// <summary>Null for a type that only a newer library knows.</summary>
        public ClientEvent Copy()
        {
            switch (type)
            {
                case NativeEventType.RoomMessage:
                    return new RoomMessage { Type = (ushort)messageType, Payload = Read(data, dataSize) };
                case NativeEventType.LoggedIn:
                    return Fill(new LoggedIn());
                case NativeEventType.Resumed:
                    return Fill(new Resumed());
                case NativeEventType.Profile:
                    return new Profile { Player = player, Name = Text, Coins = coins, Rating = rating };
                case NativeEventType.Queued:
                    return new Queued { Ticket = ticket, Coins = coins, Code = Code };
                case NativeEventType.Matched:
                    return new Matched { Ticket = ticket, Room = room };
                case NativeEventType.Entered:
                    return new Entered
                    {
                        Room = room, Game = Text, Seat = seat, Team = team, RoomTimeMs = timeMs, Cell = Cell,
                        Again = flag != 0
                    };
                case NativeEventType.Gap:
                    return new Gap();
                case NativeEventType.Settled:
                    return new Settled
                    {
                        Ticket = ticket, Room = room, Reward = reward, Coins = coins, Rating = rating
                    };
                case NativeEventType.Refunded:
                    return new Refunded { Ticket = ticket, Coins = coins, Reason = Code };
                case NativeEventType.Party:
                    return new Party { Code = Code, Members = Members() };
                case NativeEventType.PartyQueued:
                    return new PartyQueued { Player = player, Mode = Text, Code = Code };
                case NativeEventType.Leaderboard:
                    return new Leaderboard
                    {
                        Top = Standings(0, top), Around = Standings(top, dataSize / StandingSize - top)
                    };
                case NativeEventType.Kicked:
                    return new Kicked { Reason = Code };
                case NativeEventType.Error:
                    return new Error
                    {
                        Request = request, Code = Code, Message = Text, Fatal = flag != 0,
                        RetryAfterMs = timeMs
                    };
                case NativeEventType.Disconnected:
                    return new Disconnected { Reason = Text, Reconnecting = flag != 0 };
                case NativeEventType.Unreachable:
                    return new Unreachable { Reason = Text };
                case NativeEventType.Answer:
                    return new Answer
                    {
                        Request = request, Game = Text, Type = (ushort)messageType,
                        Payload = Read(data, dataSize), Coins = coins
                    };
                case NativeEventType.Appeared:
                    return new Appeared { Player = player, Seat = seat, Team = team, Cell = Cell };
                case NativeEventType.Moved:
                    return new Moved
                    {
                        Player = player, Seat = seat, Team = team, Speed = speed, Stop = Cell,
                        ArrivesAtMs = timeMs
                    };
                case NativeEventType.Disappeared:
                    return new Disappeared { Player = player, Seat = seat };
                case NativeEventType.ThingAppeared:
                    return new ThingAppeared { Thing = thing, Kind = kind, Cell = Cell };
                case NativeEventType.ThingDisappeared:
                    return new ThingDisappeared { Thing = thing, Kind = kind, Cell = Cell };
                case NativeEventType.Linked:
                    return new Linked();
                case NativeEventType.Announcement:
                    return new Announcement { Text = Text };
                default:
                    return null;
            }
        }

        Login Fill(Login login)
        {
            login.Player = player;
            login.Name = Text;
            login.Coins = coins;
            login.Rating = rating;
            login.OpenTicket = ticket;
            login.SessionToken = Read(data, dataSize);
            return login;
        }

        ulong[] Members()
        {
            var members = new ulong[dataSize / sizeof(ulong)];
            for (int index = 0; index < members.Length; ++index)
                members[index] = unchecked((ulong)Marshal.ReadInt64(data, index * sizeof(ulong)));
            return members;
        }

        Standing[] Standings(int first, int count)
        {
            var rows = new Standing[count];
            for (int index = 0; index < count; ++index)
            {
                IntPtr row = data + (first + index) * StandingSize;
                rows[index] = new Standing
                {
                    Player = unchecked((ulong)Marshal.ReadInt64(row)),
                    Rank = Marshal.ReadInt32(row, 8),
                    Rating = Marshal.ReadInt32(row, 12)
                };
            }
            return rows;
        }

        static byte[] Read(IntPtr start, int size)
        {
            if (size == 0) return Array.Empty<byte>();
            var bytes = new byte[size];
            Marshal.Copy(start, bytes, 0, size);
            return bytes;
        }

        static string ReadText(IntPtr start)
        {
            int size = 0;
            while (Marshal.ReadByte(start, size) != 0) ++size;
            return Encoding.UTF8.GetString(Read(start, size));
        }
    }
}

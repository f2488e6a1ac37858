using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ringside
{
    internal sealed class ClientHandle : SafeHandle
    {
        public ClientHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.ringside_free(handle);
            return true;
        }
    }

    /// <summary>The functions of ringside/c.h.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "ringside_client";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public const uint Tls = 1;
        public const uint ManualEnter = 2;

        /// <summary>Runtimes differ in how they marshal a string, so text crosses as bytes.</summary>
        public static byte[] Utf8(string text)
        {
            if (text == null) return null;
            // C would cut it short there, and so take a different password or name.
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("Text must not hold a zero character.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static uint Size(byte[] bytes) => bytes == null ? 0 : (uint)bytes.Length;

        [DllImport(Library, CallingConvention = C)]
        public static extern ClientHandle ringside_connect(
            byte[] server, uint flags, byte[] caFile, byte[] gameVersion);

        [DllImport(Library, CallingConvention = C)]
        public static extern void ringside_free(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        public static extern NativeEventType ringside_poll(ClientHandle client, out NativeEvent next);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_login_device(ClientHandle client, byte[] device);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_login_password(
            ClientHandle client, byte[] name, byte[] password, uint create);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_login_jwt(ClientHandle client, byte[] jwt);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_login_token(ClientHandle client, byte[] token, uint size);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_link_password(ClientHandle client, byte[] name, byte[] password);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_link_jwt(ClientHandle client, byte[] jwt);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_set_name(ClientHandle client, byte[] name);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_log_out(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_profile(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_queue(
            ClientHandle client, byte[] mode, uint makePrivate, byte[] code);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_cancel(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_enter(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_leave(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_party_create(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_party_join(ClientHandle client, byte[] code);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_party_leave(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_party_kick(ClientHandle client, ulong player);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_leaderboard(ClientHandle client, ushort top, ushort around);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_call(
            ClientHandle client, byte[] game, ushort type, byte[] data, uint size);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_send(ClientHandle client, ushort type, ref byte data, uint size);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_move(ClientHandle client, ushort x, ushort y);

        [DllImport(Library, CallingConvention = C)]
        public static extern long ringside_room_time(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_positions(
            ClientHandle client, long roomTime, ref PlayerPosition first, uint capacity);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_route(
            ClientHandle client, ulong player, ref Cell first, uint capacity);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_map_width(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_map_height(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_is_blocked(ClientHandle client, ushort x, ushort y);

        [DllImport(Library, CallingConvention = C)]
        public static extern uint ringside_add_map(ClientHandle client, byte[] packed, uint size);
    }
}

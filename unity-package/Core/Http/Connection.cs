using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>One caller's requests, in turn.</summary>
    sealed class Connection
    {
        const int IdleMs = 60_000;

        // Any port will do, since a device's bridge is reached through a forwarded one.
        static readonly Regex LocalHost = new Regex(@"^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$", RegexOptions.IgnoreCase);

        readonly Socket socket;
        readonly Router router;
        readonly byte[] authorization;
        volatile bool hangingUp;

        public Connection(Socket socket, Router router, string token)
        {
            this.socket = socket;
            this.router = router;
            authorization = token == null ? null : Encoding.UTF8.GetBytes("Bearer " + token);
        }

        /// <summary>Ends the connection once any reply that is due has been sent.</summary>
        public void HangUp()
        {
            hangingUp = true;
            try
            {
                socket.Shutdown(SocketShutdown.Receive);
            }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException)
            {
                // It has ended already.
            }
        }

        public void Serve()
        {
            using var network = new NetworkStream(socket, ownsSocket: true) { ReadTimeout = IdleMs, WriteTimeout = IdleMs };
            using var input = new BufferedStream(network);
            socket.NoDelay = true;
            try
            {
                while (ServeOne(new Request(input), network)) { }
            }
            catch (Refusal refusal)
            {
                Send(network, refusal.Status, refusal.ToReply(), keepAlive: false);
                Linger(input);
            }
        }

        bool ServeOne(Request request, Stream output)
        {
            Admit(request);
            if (request.Has("Expect", "100-continue"))
                output.Write(Encoding.ASCII.GetBytes("HTTP/1.1 100 Continue\r\n\r\n"));
            var reply = router.Handle(Encoding.UTF8.GetString(request.ReadBody()), CallerHasGone);
            var keepAlive = reply != null && !hangingUp && !request.Has("Connection", "close");
            if (reply != null)
                Send(output, HttpStatusCode.OK, reply, keepAlive);
            return keepAlive;
        }

        void Admit(Request request)
        {
            if (request["Origin"] != null || !LocalHost.IsMatch(request["Host"] ?? ""))
                throw new Refusal(Refusal.Forbidden, "requests from a browser, or for another host, are refused");
            if (request.Method != "POST")
                throw new Refusal(Refusal.BadRequest, "the bridge takes only POST");
            if (authorization != null && !CryptographicOperations.FixedTimeEquals(authorization, Encoding.UTF8.GetBytes(request["Authorization"] ?? "")))
                throw new Refusal(Refusal.Unauthorized, "the bridge's token is missing or wrong");
        }

        bool CallerHasGone()
        {
            try
            {
                return !hangingUp && socket.Poll(0, SelectMode.SelectRead) && socket.Available == 0;
            }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException)
            {
                return true;
            }
        }

        // Closing with a body unread would reset the connection, and the caller would never see why.
        void Linger(Stream input)
        {
            socket.Shutdown(SocketShutdown.Send);
            socket.ReceiveTimeout = 1000;
            var scrap = new byte[64 << 10];
            for (int total = 0, read; total < 8 * Request.MaxBody && (read = input.Read(scrap, 0, scrap.Length)) > 0;)
                total += read;
        }

        static void Send(Stream output, HttpStatusCode status, JObject reply, bool keepAlive)
        {
            var body = reply.ToString(Formatting.None);
            output.Write(Encoding.UTF8.GetBytes(
                $"HTTP/1.1 {(int)status} {status}\r\nContent-Type: application/json; charset=utf-8\r\n" +
                $"Content-Length: {Encoding.UTF8.GetByteCount(body)}\r\nConnection: {(keepAlive ? "keep-alive" : "close")}\r\n\r\n{body}"));
        }
    }
}

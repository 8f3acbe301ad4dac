using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Brewrun.Core
{
    /// <summary>Listens on loopback. It is not an HttpListener, which cannot tell that a caller has gone.</summary>
    public sealed class Server : IDisposable
    {
        const int MaxConnections = 64;

        readonly TcpListener listener;
        readonly Dictionary<Connection, Thread> connections = new Dictionary<Connection, Thread>();
        readonly Router router;
        readonly string token;
        bool closed;

        /// <param name="token">Null lets in any local program, as Gamebrew does.</param>
        public Server(Router router, int port, string token)
        {
            this.router = router;
            this.token = token;
            listener = new TcpListener(IPAddress.Loopback, port);
            listener.Start();
            Port = ((IPEndPoint)listener.LocalEndpoint).Port;
            new Thread(Accept) { IsBackground = true, Name = "brewrun" }.Start();
        }

        public int Port { get; }
        public string Url => $"http://127.0.0.1:{Port}/";

        /// <summary>Stops listening, tells each waiting caller whether its verb began, and hangs up.</summary>
        public void Dispose()
        {
            KeyValuePair<Connection, Thread>[] open;
            lock (connections)
            {
                closed = true;
                open = connections.ToArray();
            }
            listener.Stop();
            router.Close();
            foreach (var connection in open)
                connection.Key.HangUp();
            foreach (var connection in open)
                connection.Value.Join(500);
        }

        void Accept()
        {
            try
            {
                while (true)
                    Admit(listener.AcceptSocket());
            }
            catch (Exception error) when (error is SocketException || error is InvalidOperationException)
            {
                // The listener was stopped.
            }
        }

        void Admit(Socket socket)
        {
            lock (connections)
            {
                if (closed || connections.Count >= MaxConnections)
                {
                    socket.Dispose();
                    return;
                }
                var connection = new Connection(socket, router, token);
                connections[connection] = new Thread(() => Serve(connection)) { IsBackground = true, Name = "brewrun connection" };
                connections[connection].Start();
            }
        }

        void Serve(Connection connection)
        {
            try
            {
                connection.Serve();
            }
            catch (Exception error) when (error is IOException || error is SocketException || error is ObjectDisposedException)
            {
                // The caller has gone.
            }
            finally
            {
                lock (connections)
                    connections.Remove(connection);
            }
        }
    }
}

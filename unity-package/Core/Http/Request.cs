using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Brewrun.Core
{
    /// <summary>An HTTP request's head, and the means to read its body.</summary>
    sealed class Request
    {
        public const int MaxBody = 1 << 20;
        const int MaxHead = 16 << 10;

        readonly Dictionary<string, string> headers = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
        readonly Stream stream;
        int headBudget = MaxHead;

        /// <summary>Waits for the next request on a connection.</summary>
        public Request(Stream stream)
        {
            this.stream = stream;
            Method = ReadLine().Split(' ')[0];
            for (var line = ReadLine(); line.Length > 0; line = ReadLine())
            {
                var parts = line.Split(':', 2);
                if (parts.Length < 2)
                    throw new Refusal(Refusal.BadRequest, "malformed HTTP header");
                headers[parts[0]] = parts[1].Trim();
            }
        }

        public string Method { get; }

        public string this[string name] => headers.TryGetValue(name, out var value) ? value : null;

        public bool Has(string name, string value) => value.Equals(this[name], StringComparison.OrdinalIgnoreCase);

        public byte[] ReadBody()
        {
            using var body = new MemoryStream();
            if (!Has("Transfer-Encoding", "chunked"))
            {
                Copy(body, this["Content-Length"] ?? "0", NumberStyles.None);
                return body.ToArray();
            }
            while (Copy(body, ReadLine().Split(';')[0], NumberStyles.AllowHexSpecifier) > 0)
                ReadLine();
            while (ReadLine().Length > 0) { }
            return body.ToArray();
        }

        long Copy(MemoryStream body, string size, NumberStyles style)
        {
            if (!long.TryParse(size, style, CultureInfo.InvariantCulture, out var length) || length < 0)
                throw new Refusal(Refusal.BadRequest, "malformed body length");
            if (length > MaxBody - body.Length)
                throw new Refusal(Refusal.TooLarge, "the request is over 1 MiB");
            var part = new byte[length];
            for (int filled = 0, read; filled < length; filled += read)
            {
                if ((read = stream.Read(part, filled, part.Length - filled)) == 0)
                    throw new EndOfStreamException();
            }
            body.Write(part, 0, part.Length);
            return length;
        }

        string ReadLine()
        {
            var line = new StringBuilder();
            for (var next = stream.ReadByte(); next != '\n'; next = stream.ReadByte())
            {
                if (next < 0)
                    throw new EndOfStreamException();
                if (--headBudget < 0)
                    throw new Refusal(Refusal.TooLarge, "the request's headers are over 16 KiB");
                line.Append((char)next);
            }
            return line.ToString().TrimEnd('\r');
        }
    }
}

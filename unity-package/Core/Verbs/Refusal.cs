using System;
using System.Net;
using System.Reflection;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>A verb's failure, with a code for programs. Messages begin as Gamebrew's do, since its clients match on them.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1710", Justification = "It is named as often as a keyword.")]
    public sealed class Refusal : Exception
    {
        public const string BadRequest = "bad-request", TooLarge = "too-large", Forbidden = "forbidden", Unauthorized = "unauthorized";
        public const string UnknownCommand = "unknown-command", BadArguments = "bad-arguments", Unsupported = "unsupported";
        public const string NotPlaying = "not-playing", NotFound = "not-found", NoMember = "no-member", Ambiguous = "ambiguous";
        public const string Unavailable = "unavailable", NoSeam = "no-seam", NoPath = "no-path", Busy = "busy", Failed = "failed";
        public const string CompileFailed = "compile-failed", Thrown = "exception";

        /// <summary>The bridge closed before the verb began, so it is safe to send again.</summary>
        public const string Reloading = "reloading";

        /// <summary>The bridge closed while the verb was running.</summary>
        public const string Interrupted = "interrupted";

        public Refusal(string code, string message, Exception cause = null) : base(message, cause) => Code = code;

        public string Code { get; }

        internal HttpStatusCode Status => Code switch
        {
            Forbidden => HttpStatusCode.Forbidden,
            Unauthorized => HttpStatusCode.Unauthorized,
            TooLarge => HttpStatusCode.RequestEntityTooLarge,
            _ => HttpStatusCode.BadRequest,
        };

        /// <summary>Refuses a verb's arguments unless the condition holds.</summary>
        public static void Require(bool condition, string message)
        {
            if (!condition)
                throw new Refusal(BadArguments, message);
        }

        public static Refusal From(Exception error)
        {
            while (error is TargetInvocationException && error.InnerException != null)
                error = error.InnerException;
            return error as Refusal ?? new Refusal(Thrown, $"{error.GetType().Name}: {error.Message}", error);
        }

        public JObject ToReply()
        {
            var reply = new JObject { ["ok"] = false, ["error"] = Message, ["code"] = Code };
            if (InnerException != null)
                reply["stack"] = InnerException.StackTrace;
            return reply;
        }
    }
}

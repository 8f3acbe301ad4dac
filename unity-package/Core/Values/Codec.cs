using System;
using System.Globalization;
using System.IO;
using System.Reflection;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>Turns JSON into values and back. The engine's layer adds its own types.</summary>
    public class Codec
    {
        public const int MaxDepth = 16;

        public static JObject Parse(string json)
        {
            using var reader = new JsonTextReader(new StringReader(json)) { DateParseHandling = DateParseHandling.None, MaxDepth = 64 };
            return JObject.Load(reader);
        }

        public static string KeyText(object key) => Convert.ToString(key, CultureInfo.InvariantCulture);

        /// <param name="name">What an error calls the value.</param>
        public virtual object Read(JToken given, Type type, string name)
        {
            if (given == null || given.Type == JTokenType.Null)
                return type.IsValueType ? Activator.CreateInstance(type) : null;
            if (typeof(JToken).IsAssignableFrom(type) && type.IsInstanceOfType(given))
                return given;
            // Newtonsoft would round it.
            var whole = Type.GetTypeCode(Nullable.GetUnderlyingType(type) ?? type) is >= TypeCode.SByte and <= TypeCode.UInt64;
            Refusal.Require(!whole || given.Type != JTokenType.Float || (double)given % 1 == 0, $"{name} must be a whole number");
            try
            {
                return given.ToObject(type);
            }
            catch (Exception error) when (error is JsonException || error is ArgumentException || error is FormatException || error is OverflowException || error is InvalidCastException)
            {
                throw new Refusal(Refusal.BadArguments, $"{name} must be of type {type.Name}: {error.Message}");
            }
        }

        public JToken Write(object value) => new Dump(this, MaxDepth, properties: true).Value(value);

        /// <summary>A verb's result as its reply, which is always an object.</summary>
        public JObject Reply(object result)
        {
            var written = result == null ? new JObject() : Write(result);
            return written as JObject ?? new JObject { ["result"] = written };
        }

        /// <summary>The JSON of a value that must not be taken apart, or null.</summary>
        public virtual JToken Leaf(object value) => null;

        /// <summary>Whether a dump shows this member unasked.</summary>
        public virtual bool Shows(MemberInfo member, object owner) => true;
    }
}

using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>One object graph as JSON. What is cut short or unreadable is {"__error": why}, never a part that could pass for the whole.</summary>
    public sealed class Dump
    {
        internal const string ErrorKey = "__error";

        const int MaxItems = 4096, MaxValues = 100_000;

        readonly Codec codec;
        readonly int depth;
        readonly bool properties;
        readonly List<object> ancestors = new List<object>();
        int budget = MaxValues;

        /// <param name="properties">Also show public properties, which runs their getters.</param>
        public Dump(Codec codec, int depth, bool properties)
        {
            this.codec = codec;
            this.depth = depth;
            this.properties = properties;
        }

        /// <param name="names">The members to show, or null for the usual ones.</param>
        public JObject Fields(object owner, IEnumerable<string> names = null)
        {
            var readable = Members.Of(owner.GetType()).Where(Members.IsReadable).ToList();
            var shown = names == null
                ? readable.Where(member => IsUsual(member) && codec.Shows(member, owner))
                : names.Select(name => readable.Find(member => member.Name == name) ?? throw new Refusal(Refusal.NoMember, $"unknown field '{name}' on {owner.GetType().Name}"));
            var fields = new JObject();
            foreach (var member in shown.Where(member => !fields.ContainsKey(member.Name)))
                fields[member.Name] = Guarded(() => Members.Read(member, owner));
            return fields;
        }

        public JToken Value(object value)
        {
            if (Scalar(value) is { } scalar)
                return scalar;
            if (ancestors.Count >= depth || budget < 0)
                return Error(budget < 0 ? $"the dump has over {MaxValues} values" : $"deeper than {depth} levels");
            if (ancestors.Exists(ancestor => ReferenceEquals(ancestor, value)))
                return Error("it contains itself");
            ancestors.Add(value);
            try
            {
                return Container(value);
            }
            finally
            {
                ancestors.RemoveAt(ancestors.Count - 1);
            }
        }

        JToken Scalar(object value)
        {
            budget--;
            return value switch
            {
                null => JValue.CreateNull(),
                JToken json => json,
                Enum or Delegate or MemberInfo or IntPtr or UIntPtr or Guid or TimeSpan or Uri or StringBuilder or Version => value.ToString(),
                IConvertible or DateTimeOffset => new JValue(value),
                _ => codec.Leaf(value),
            };
        }

        JToken Container(object value)
        {
            // An iterator is left alone, since walking it could use it up or run the game's code.
            if (value is IEnumerator)
                return Error("it is an iterator");
            if (!(value is IEnumerable sequence) || !IsCollection(value))
                return IsMachinery(value) ? Opaque(value) : Fields(value);
            var items = (value is IDictionary keyed ? keyed.Keys : sequence).Cast<object>().Take(MaxItems + 1).ToList();
            if (items.Count > MaxItems)
                return Error($"it has over {MaxItems} items");
            if (!(value is IDictionary map))
                return new JArray(items.Select(item => Guarded(() => item)));
            var entries = new JObject();
            foreach (var key in items)
                entries[Codec.KeyText(key)] = Guarded(() => map[key]);
            return entries.Count == items.Count ? entries : Error("its keys do not differ as text");
        }

        // .NET's own getters can block or act: reading a Task's Result would hang the main thread.
        static bool IsMachinery(object value)
        {
            var type = value.GetType();
            var plain = value is ITuple || type.Namespace == "System.Numerics" || type.IsGenericType && type.GetGenericTypeDefinition() == typeof(KeyValuePair<,>);
            return !plain && type.Namespace?.Split('.')[0] == "System";
        }

        static bool IsCollection(object value) =>
            value is ICollection || value.GetType().GetInterfaces().Any(face => face.IsGenericType && face.GetGenericTypeDefinition() == typeof(IReadOnlyCollection<>));

        bool IsUsual(MemberInfo member) => member switch
        {
            FieldInfo field => !field.Name.StartsWith('<') && !typeof(Delegate).IsAssignableFrom(field.FieldType),
            PropertyInfo property => properties && property.GetMethod.IsPublic && !IsHidden(property) && !IsLazy(property.PropertyType),
            _ => false,
        };

        // Unity.Mathematics hides a hundred swizzles on each vector this way, and each has a hundred more.
        static bool IsHidden(PropertyInfo property) =>
            property.IsDefined(typeof(ObsoleteAttribute)) || property.GetCustomAttribute<EditorBrowsableAttribute>()?.State == EditorBrowsableState.Never;

        static bool IsLazy(Type type) => type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IEnumerable<>);

        JToken Guarded(Func<object> read)
        {
            try
            {
                return Value(read());
            }
            catch (Exception error)
            {
                return Error(Refusal.From(error).Message);
            }
        }

        /// <summary>Stands for a value that has no JSON form.</summary>
        public static JObject Opaque(object value) => Error("it is of type " + value.GetType().Name);

        static JObject Error(string why) => new JObject { [ErrorKey] = why };
    }
}

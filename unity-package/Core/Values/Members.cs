using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Brewrun.Core
{
    /// <summary>Reads and writes an object's state by name, private and inherited members included.</summary>
    public static class Members
    {
        const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        /// <summary>A type's own members, then those of each base.</summary>
        public static IEnumerable<MemberInfo> Of(Type type)
        {
            for (; type != null && type != typeof(object); type = type.BaseType)
            {
                foreach (var member in type.GetFields(Declared).Concat<MemberInfo>(type.GetProperties(Declared)).Concat(type.GetMethods(Declared)))
                    yield return member;
            }
        }

        public static bool IsReadable(MemberInfo member) =>
            member is FieldInfo || member is PropertyInfo { CanRead: true } property && property.GetIndexParameters().Length == 0;

        public static object Read(MemberInfo member, object owner) => member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner);

        /// <summary>Follows a path such as "bag.items.0".</summary>
        public static object Get(object owner, string path) => path.Split('.').Aggregate(owner, (value, name) => Find(value, name).Get());

        /// <param name="convert">Gives the new value, once its type is known.</param>
        public static void Set(object owner, string path, Func<Type, object> convert)
        {
            var parts = path.Split('.', 2);
            var slot = Find(owner, parts[0]);
            if (parts.Length == 1)
            {
                slot.Set(convert(slot.Type));
                return;
            }
            var inner = slot.Get();
            Set(inner, parts[1], convert);
            if (inner.GetType().IsValueType)
                slot.Set(inner); // it was a copy
        }

        static (Type Type, Func<object> Get, Action<object> Set) Find(object owner, string name)
        {
            var type = owner?.GetType();
            var itemType = type?.GetElementType() ?? type?.GenericTypeArguments.LastOrDefault() ?? typeof(object);
            if (owner is IList list && int.TryParse(name, NumberStyles.None, CultureInfo.InvariantCulture, out var index) && index < list.Count)
                return (itemType, () => list[index], value => list[index] = value);
            if (owner is IDictionary map && map.Keys.Cast<object>().FirstOrDefault(key => Codec.KeyText(key) == name) is { } found)
                return (itemType, () => map[found], value => map[found] = value);
            switch (Of(type).FirstOrDefault(member => member.Name == name && IsReadable(member)))
            {
                case FieldInfo field:
                    return (field.FieldType, () => field.GetValue(owner), value => field.SetValue(owner, value));
                case PropertyInfo property:
                    return (property.PropertyType, () => property.GetValue(owner), value =>
                    {
                        Refusal.Require(property.CanWrite, $"'{name}' is read-only");
                        property.SetValue(owner, value);
                    });
            }
            throw new Refusal(Refusal.NoMember, $"member '{name}' not found on {type?.Name ?? "null"}");
        }
    }
}

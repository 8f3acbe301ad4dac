using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public enum HideFlags { None = 0, HideAndDontSave = 61 }
    public enum PrimitiveType { Cube = 3 }

    public class Object
    {
        string ownName;
        internal bool Destroyed;

        public string name
        {
            get => this is Component part ? part.gameObject.name : ownName;
            set => (this is Component part ? part.gameObject : this).ownName = value;
        }

        public HideFlags hideFlags { get; set; }

        // As in Unity, a destroyed object equals null.
        public static bool operator ==(Object x, Object y) => ReferenceEquals(x?.Destroyed == false ? x : null, y?.Destroyed == false ? y : null);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        public static T FindAnyObjectByType<T>() where T : Object => Loop.Active<T>().FirstOrDefault();
        public static void DontDestroyOnLoad(Object target) => ((GameObject)target).Kept = true;

        public static void DestroyImmediate(Object obj)
        {
            if (obj is GameObject whole)
            {
                whole.transform.Children.ToList().ForEach(child => DestroyImmediate(child.gameObject));
                whole.transform.Siblings.Remove(whole.transform);
                whole.Parts.ForEach(part => part.Destroyed = true);
            }
            obj.Destroyed = true;
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Parts = new List<Component>();
        internal bool Kept;

        public GameObject(string name) : this(name, new Transform()) { }

        internal GameObject(string name, Transform place)
        {
            Loop.RequireMainThread();
            this.name = name;
            place.gameObject = this;
            Parts.Add(place);
            Loop.Roots.Add(transform);
        }

        public Transform transform => (Transform)Parts[0];
        public Scene scene => new Scene { Kept = transform.parent?.gameObject.scene.Kept ?? Kept };
        public string tag { get; set; } = "Untagged";
        public int layer { get; set; }
        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy => activeSelf && (transform.parent?.gameObject.activeInHierarchy ?? true);

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var box = new GameObject(type.ToString());
            box.AddComponent<MeshRenderer>();
            box.AddComponent<BoxCollider>();
            return box;
        }

        public void SetActive(bool value) => activeSelf = value;
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));
        public Component GetComponent(Type type) => Parts.Find(type.IsInstanceOfType);
        public T[] GetComponents<T>() => Parts.OfType<T>().ToArray();

        public Component AddComponent(Type componentType)
        {
            var part = (Component)Activator.CreateInstance(componentType);
            part.gameObject = this;
            Parts.Add(part);
            (part as MonoBehaviour)?.Send("OnEnable");
            return part;
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive) => GetComponents<T>()
            .Concat(transform.Children.Where(child => includeInactive || child.gameObject.activeInHierarchy).SelectMany(child => child.GetComponentsInChildren<T>(includeInactive))).ToArray();
    }

    public class Component : Object
    {
        GameObject owner;

        public GameObject gameObject
        {
            get => Destroyed ? throw new InvalidOperationException("The object has been destroyed, but you are still trying to access it.") : owner;
            internal set => owner = value;
        }

        public Transform transform => gameObject.transform;
        public bool CompareTag(string tag) => gameObject.tag == tag;
        public T[] GetComponentsInChildren<T>(bool includeInactive) => gameObject.GetComponentsInChildren<T>(includeInactive);
        public T GetComponentInParent<T>() => gameObject.GetComponents<T>().FirstOrDefault() ?? (transform.parent == null ? default : transform.parent.GetComponentInParent<T>());
    }

    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour
    {
        internal void Send(string message)
        {
            if (Application.isPlaying && GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic) is { } method)
                Loop.Guard(() => method.Invoke(this, null));
        }
    }

    public class Transform : Component
    {
        internal readonly List<Transform> Children = new List<Transform>();
        Quaternion turn = Quaternion.Euler(0, 0, 0);

        internal List<Transform> Siblings => parent?.Children ?? Loop.Roots;
        internal Bounds Box => new Bounds(position, localScale);

        public Transform parent { get; private set; }
        public int childCount => Children.Count;
        public Vector3 localPosition { get; set; }
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
        public Vector3 lossyScale => localScale;
        public Vector3 forward => rotation * new Vector3(0, 0, 1);

        public Vector3 position
        {
            get => parent?.TransformPoint(localPosition) ?? localPosition;
            set => localPosition = parent == null ? value : Quaternion.Inverse(parent.rotation) * (value - parent.position);
        }

        public Quaternion rotation
        {
            get => parent == null ? turn : parent.rotation * turn;
            set => turn = parent == null ? value : Quaternion.Inverse(parent.rotation) * value;
        }

        public Transform GetChild(int index) => Children[index];
        public bool IsChildOf(Transform parent) => this == parent || this.parent != null && this.parent.IsChildOf(parent);
        public Vector3 TransformPoint(Vector3 position) => this.position + rotation * position;

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            var was = position;
            Siblings.Remove(this);
            this.parent = parent;
            Siblings.Add(this);
            if (worldPositionStays)
                position = was;
        }
    }

    public sealed class RectTransform : Transform
    {
        public Rect rect => new Rect(-localScale.x / 2, -localScale.y / 2, localScale.x, localScale.y);
        internal Rect OnScreen => new Rect(position.x + rect.x, position.y + rect.y, rect.width, rect.height);
    }
}

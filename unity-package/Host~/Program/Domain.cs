using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using UnityEditor;
using UnityEngine;

namespace Brewrun.ConsoleHost
{
    /// <summary>One loading of the scripts. Each has statics of its own, so a reload loses what Unity's would.</summary>
    sealed class Domain : AssemblyLoadContext
    {
        readonly string folder;
        readonly List<MethodInfo> methods;

        public Domain(string kind)
        {
            folder = Path.Combine(AppContext.BaseDirectory, kind);
            var types = Directory.GetFiles(folder, "*.dll").Order().SelectMany(path => LoadFromAssemblyName(AssemblyName.GetAssemblyName(path)).GetTypes()).ToList();
            methods = types.SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)).ToList();
            Loop.Build = types.Single(type => type.Name == "Scenes").GetMethod("Build").CreateDelegate<Action<string>>();
            foreach (var method in methods.Where(method => method.IsDefined(typeof(MenuItem))))
                EditorApplication.Menu[method.GetCustomAttribute<MenuItem>().menuItem] = method.CreateDelegate<Action>();
            foreach (var type in types.Where(type => type.IsDefined(typeof(InitializeOnLoadAttribute))))
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
        }

        public void Initialize(RuntimeInitializeLoadType moment)
        {
            foreach (var method in methods.Where(method => method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()?.loadType == moment))
                Loop.Guard(method.CreateDelegate<Action>());
        }

        protected override Assembly Load(AssemblyName assemblyName)
        {
            var path = Path.Combine(folder, assemblyName.Name + ".dll");
            return File.Exists(path) ? LoadFromAssemblyPath(path) : null;
        }
    }
}

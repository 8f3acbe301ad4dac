using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace UnityEditor.TestTools.TestRunner.Api
{
    public enum TestMode { EditMode = 1, PlayMode = 2 }
    public enum TestStatus { Inconclusive, Skipped, Passed, Failed }

    public interface ITestAdaptor { bool IsSuite { get; } }

    public interface ITestResultAdaptor
    {
        ITestAdaptor Test { get; }
        string FullName { get; }
        TestStatus TestStatus { get; }
        double Duration { get; }
        string Message { get; }
        string StackTrace { get; }
        IEnumerable<ITestResultAdaptor> Children { get; }
    }

    public interface ICallbacks
    {
        void RunStarted(ITestAdaptor testsToRun);
        void RunFinished(ITestResultAdaptor result);
        void TestStarted(ITestAdaptor test);
        void TestFinished(ITestResultAdaptor result);
    }

    public interface IErrorCallbacks : ICallbacks { void OnError(string message); }

    public class Filter
    {
        public TestMode testMode;
        public string[] assemblyNames, groupNames;
    }

    public class ExecutionSettings
    {
        public Filter[] filters;
        public ExecutionSettings(params Filter[] filtersToExecute) => filters = filtersToExecute;
    }

    /// <summary>Reports the tests in Assets/Tests.txt, whose lines are a mode, a name and a status.</summary>
    public class TestRunnerApi : ScriptableObject
    {
        internal static IEnumerator Running;
        static ICallbacks listener;

        public void RegisterCallbacks<T>(T testCallbacks, int priority = 0) where T : ICallbacks => listener = testCallbacks;

        public string Execute(ExecutionSettings executionSettings)
        {
            Running = Run(executionSettings.filters[0]);
            return "";
        }

        static IEnumerator Run(Filter filter)
        {
            for (EditorApplication.isPlaying = filter.testMode == TestMode.PlayMode; EditorApplication.isPlaying != EditorApplication.WantsToPlay;)
                yield return null;
            var tests = File.ReadAllLines(Path.Combine(Application.dataPath, "Tests.txt")).Select(line => line.Split(' '))
                .Where(words => words[0] == filter.testMode.ToString() && (filter.groupNames == null || Regex.IsMatch(words[1], filter.groupNames[0])))
                .Select(words => new Result { FullName = words[1], TestStatus = Enum.Parse<TestStatus>(words[2]) }).ToList();
            Debug.LogError("an error that a test expects");
            listener.RunFinished(new Result { IsSuite = true, Children = tests, TestStatus = tests.Select(test => test.TestStatus).DefaultIfEmpty().Max() });
            EditorApplication.isPlaying = false;
        }

        sealed class Result : ITestResultAdaptor, ITestAdaptor
        {
            public bool IsSuite { get; set; }
            public ITestAdaptor Test => this;
            public string FullName { get; set; }
            public TestStatus TestStatus { get; set; }
            public double Duration => 0.01;
            public string Message => TestStatus == TestStatus.Failed ? "Expected: 1 But was: 2" : null;
            public string StackTrace => null;
            public IEnumerable<ITestResultAdaptor> Children { get; set; } = Array.Empty<ITestResultAdaptor>();
        }
    }
}

import pickle

import networkx as nx
import numpy as np
import pytest

import signalbook as sb
from signalbook import conventions
from signalbook.export import csv_text
from signalbook.networks import Network, holme_kim

WORDS = Network.of(nx.Graph([("Ann", "Bo"), ("Bo", "Cy"), ("Cy", "Ann"), ("Cy", "Zoë")]))
NUMBERS = Network.of(nx.Graph([(1, 2), (2, 3), (3, 1), (3, 10)]))


@pytest.fixture
def read(tmp_path):
    def read(content, name="edges.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Network.of(path)

    return read


def rows(network, pattern="{},{}\n"):
    return "".join(pattern.format(network.nodes[i], network.nodes[j]) for i, j in network.edges)


@pytest.mark.parametrize("network", [WORDS, NUMBERS], ids=["words", "numbers"])
@pytest.mark.parametrize(
    ("top", "pattern"),
    [
        ("", "{},{}\n"),
        ("", "{1}\t{0}\r"),
        ("", "  {}   {} \n\n"),
        ("", "{}|{}\n"),
        ("", "{} {} 0,5\n"),
        ("", "{} {} {{'weight': 4, 'kind': 'kin'}}\n"),
        ("", "{} {} # seen twice\n"),
        ("", ",{},{}\n"),
        ("", "{},{},kin;work\n"),
        ("\ufeffSource;Target;Weight\r\n", "{};{};0,5\r\n;;\r\n"),
        ("sep=;\nfrom;to\n", "{};{}\n"),
        ("# a comment, with commas\n% another\n", '"{}", "{}"\n'),
        ("Who knows whom, 2024\n\nnode_1,node_2\n", "{},{}\n"),
        ("Who knows whom\n", "{},{}\n"),
        ("Who knows whom\nFromNodeId ToNodeId\n", "{} {}\n"),
        ("pupil,friend,strength\n", "{},{},2\n"),
        (",source,target\n", "7,{},{}\n"),
        ("weight,target,kind,source\n", "7,{},kin,{}\n"),
        ("source,target\n", "{},{}\nsource,target\n"),
    ],
)
def test_edge_lists_as_people_save_them(read, network, top, pattern):
    assert read(top + rows(network, pattern)) == network


def test_an_unfamiliar_header_over_numbers_is_not_an_edge(read):
    assert read("pupil,friend\n" + rows(NUMBERS)) == NUMBERS
    assert read(",0,1\n" + rows(NUMBERS, "9,{},{}\n")) == NUMBERS
    assert read("id,pupil,friend\n" + rows(NUMBERS, "9,{},{}\n")) == NUMBERS


def test_nodes_may_be_named_like_a_header(read):
    assert len(read("source,target\nnode1,node2\nnode2,target\n").edges) == 2
    with pytest.raises(sb.InputError, match="could be an edge or a heading"):
        read("node1,node2\nnode2,node3\n")


def test_names_that_nearly_match_are_kept_apart_with_a_warning(read):
    with pytest.warns(UserWarning, match="'CY' and 'Cy' are read as two different nodes"):
        assert len(read(rows(WORDS) + "CY,Bo\n").nodes) == 5


def test_whole_numbers_saved_as_floats(read):
    assert read(rows(NUMBERS, "{}.0,{}E+00\n")) == NUMBERS
    assert read("007,7\n7,8\n").nodes == ("7", "8", "007")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("pupil,friend\n" + rows(WORDS), "line 1 .* could be an edge or a heading: start the line"),
        ("Class 7\n1 2\n2 3\n", "line 1 .* could be an edge or a heading"),
        (rows(NUMBERS) + "Total,4\n", "line 5 .* could be an edge or a footer"),
        ("1,2\n\n2,3\n4\n3,1\n", "line 4 .* needs two names"),
        ("1,2\nsource,target\n2,3\n3,1\n", "line 1 .* above the header in line 2"),
        ("Ann Bo\nBo Cy Young\n", "line 2 .* put quotes around names"),
        ("x,y\n#a,#b\ny,#a\n", "line 3 .* starts with #"),
        ("0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n", "looks like a matrix"),
        (rows(WORDS).encode("cp1252"), "line 4 is not UTF-8"),
        (rows(NUMBERS).encode("utf-16-le"), "line 1 is not text"),
        ('a,b\nb,"c\nd",a\n', "line 2 .* opens a quote"),
        (",2\n2,3\n3,1\n", "line 1 .* needs two names"),
        ("#N/A,2\n2,3\n", "line 1 holds a spreadsheet's error"),
        ("", "no row with two names"),
        ("source,target\n", "no row with two names"),
        ("1,1\n2,2\n", "no edge between two different nodes"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(sb.InputError, match=rf"edges\.csv.*{message}"):
        read(content)


def test_missing_and_broken_files(read, tmp_path):
    with pytest.raises(sb.InputError, match="No such file"):
        conventions.Params(network=tmp_path / "absent.csv")
    with pytest.raises(sb.InputError, match="line 2"):
        read("<graphml>\n<graph</graphml>", "a.graphml")
    with pytest.raises(sb.InputError, match="line 2"):
        read("graph [\n node [ id ? ]\n]", "a.gml")
    with pytest.raises(sb.InputError, match="networkx graph or a file's path, not list"):
        conventions.Params(network=[(1, 2)])


@pytest.mark.parametrize("kind", ["graphml", "gml", "edgelist"])
@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.les_miserables_graph()])
def test_what_networkx_writes_is_the_same_network(tmp_path, kind, graph):
    path = tmp_path / f"net.{kind}"
    getattr(nx, f"write_{kind}")(graph, path)
    assert conventions.Params(network=str(path)) == conventions.Params(network=graph)


def test_gml_without_labels_and_with_a_repeated_edge(read):
    edge = "edge [ source 1 target 2 ]"
    assert read(f"graph [ node [ id 1 ] node [ id 2 ] {edge} {edge} ]", "a.gml").nodes == ("1", "2")


def test_loops_repeats_direction_and_lone_nodes(read):
    network = read("source,target\nb,a\na,b\na,b\nc,c\n10,9\n")
    assert network.nodes == ("9", "10", "a", "b", "c")
    assert network.edges.tolist() == [[0, 1], [2, 3]]
    assert network == Network.of(nx.MultiDiGraph([("a", "b"), ("b", "a"), ("c", "c"), (9, 10)]))


def test_names_are_part_of_the_content_and_must_differ():
    assert Network.of(nx.path_graph("abc")) != Network.of(nx.path_graph("abd"))
    with pytest.raises(sb.InputError, match="both written '1'"):
        Network.of(nx.Graph([(1, "1")]))


def test_adjacency_graph_and_pickle():
    network = holme_kim(50, 2, 0.8, 3)
    starts, neighbours = network.adjacency()
    for agent, others in network.graph(named=False).adjacency():
        assert neighbours[starts[agent] : starts[agent + 1]].tolist() == sorted(others)
    assert Network.of(network.graph()) == network != holme_kim(50, 2, 0.8, 4)
    assert hash(pickle.loads(pickle.dumps(network))) == hash(network)


def test_agents_follow_the_network():
    params = conventions.Params(agents=30).replace(network=WORDS)
    assert params.agents == 4
    assert params.plain()["network"] == f"4 nodes, 4 edges, {WORDS.digest}"
    assert params.replace(network=nx.path_graph(6)).agents == 6
    assert params.replace(network=None).agents == conventions.Params().agents
    layers = {"agents": 30}, {"network": WORDS}, {"network": None}
    assert conventions.Params.layered(*layers).agents == 30
    with pytest.raises(sb.InputError, match="agents is 5, but the network has 4 nodes"):
        params.replace(agents=5)


def test_names_come_back_as_text(read):
    names = ["<b>x</b>", "$a^2$", "=1+1", "NA", "Lee, Ann", "#1"]
    network = read("".join(f'"{one}","{names[0]}"\n' for one in names))
    table = sb.sweep(conventions.Params(network=network, steps=5), table="agents")
    assert table["node"].tolist() == sorted(names)
    np.testing.assert_array_equal(table["degree"] == 5, table["node"] == names[0])
    assert "'=1+1" in csv_text(table)
